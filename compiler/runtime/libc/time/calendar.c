/* A time_t counts seconds from 1970. It covers 1901 to 2038, when every fourth year is a leap year.
 */
#include <time.h>

enum { EPOCH_YEAR = 70, EPOCH_WEEKDAY = 4, FIRST_YEAR = 2, LAST_YEAR = 137 };
#define DAY 86400L

time_t time(time_t *result) {
  if (result) *result = -1;
  return -1;
}

int timespec_get(struct timespec *result, int base) {
  (void)result, (void)base;
  return 0;
}

double difftime(time_t end, time_t start) { return (double)end - start; }

/* The day on which a month starts, counted from the epoch. */
static int first_day(int year, unsigned char month) {
  static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  const int leap_days = (year - (month < 2)) / 4 - EPOCH_YEAR / 4;
  return (year - EPOCH_YEAR) * 365 + leap_days + days_before[month];
}

static void split(time_t moment, struct tm *date) {
  const int day = moment / DAY - (moment % DAY < 0);
  const unsigned long second = moment - (unsigned long)day * DAY;
  const unsigned minute = second / 60;
  int year = EPOCH_YEAR + day / 365;
  while (first_day(year, 0) > day) --year;
  unsigned char month = 11;
  while (first_day(year, month) > day) --month;
  *date = (struct tm){.tm_sec = second % 60,
                      .tm_min = minute % 60,
                      .tm_hour = minute / 60,
                      .tm_mday = day - first_day(year, month) + 1,
                      .tm_mon = month,
                      .tm_year = year,
                      .tm_wday = (day % 7 + 7 + EPOCH_WEEKDAY) % 7,
                      .tm_yday = day - first_day(year, 0)};
}

struct tm *gmtime(const time_t *moment) {
  static struct tm date;
  split(*moment, &date);
  return &date;
}

struct tm *localtime(const time_t *moment) { return gmtime(moment); }

time_t mktime(struct tm *date) {
  const int month = (date->tm_mon % 12 + 12) % 12;
  const int year = date->tm_year + date->tm_mon / 12 - (date->tm_mon % 12 < 0);
  if (year < FIRST_YEAR || year > LAST_YEAR) return -1;
  const time_t moment = (first_day(year, month) + (date->tm_mday - 1L)) * DAY +
                        (date->tm_hour * 60L + date->tm_min) * 60 + date->tm_sec;
  split(moment, date);
  return moment;
}
