#ifndef __XCC_TIME_H
#define __XCC_TIME_H

#include <stddef.h>

#define CLOCKS_PER_SEC ((clock_t)60)
#define CLK_TCK CLOCKS_PER_SEC
#define TIME_UTC 1

typedef long clock_t;
typedef long time_t;

struct timespec {
  time_t tv_sec;
  long tv_nsec;
};

struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

/* Sixtieths of a second since the machine started, or -1 if it has no clock. */
clock_t clock(void);
/* There is no calendar, so these fail. */
time_t time(time_t *result);
int timespec_get(struct timespec *result, int base);

/* Local time is UTC. */
struct tm *gmtime(const time_t *moment);
struct tm *localtime(const time_t *moment);
time_t mktime(struct tm *date);
double difftime(time_t end, time_t start);

char *asctime(const struct tm *date);
char *ctime(const time_t *moment);
size_t strftime(char *restrict to, size_t size, const char *restrict format,
                const struct tm *restrict date);

#endif
