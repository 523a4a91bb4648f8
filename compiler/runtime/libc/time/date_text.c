#include <stdbool.h>
#include <time.h>

static char *next;
static size_t room; /* with the terminator's */

static void put(char character) {
  if (room == 0) return;
  --room;
  *next++ = character;
}

static void put_text(const char *text, unsigned char limit) {
  while (limit-- != 0 && *text) put(*text++);
}

static void put_number(unsigned number, unsigned char width, char padding) {
  char digits[5];
  unsigned char length = 0;
  do digits[length++] = number % 10 + '0';
  while ((number /= 10) != 0);
  for (; width > length; --width) put(padding);
  while (length != 0) put(digits[--length]);
}

static int days_in(int year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 366 : 365;
}
static int days_since_monday(const struct tm *date) { return (date->tm_wday + 6) % 7; }

/* An ISO 8601 week belongs to the year of its Thursday. Gives the week, and changes the year. */
static int iso_week(const struct tm *date, int *year) {
  int thursday = date->tm_yday - days_since_monday(date) + 3;
  if (thursday < 0) thursday += days_in(--*year);
  else if (thursday >= days_in(*year)) thursday -= days_in((*year)++);
  return thursday / 7 + 1;
}

/* Gives -1 for a conversion that is not a number. */
static int number_for(char conversion, const struct tm *date) {
  const int year = date->tm_year + 1900;
  int iso_year = year;
  const int week = iso_week(date, &iso_year);
  switch (conversion) {
    case 'C': return year / 100;
    case 'd': case 'e': return date->tm_mday;
    case 'g': return iso_year % 100;
    case 'G': return iso_year;
    case 'H': return date->tm_hour;
    case 'I': return (date->tm_hour + 11) % 12 + 1;
    case 'j': return date->tm_yday + 1;
    case 'm': return date->tm_mon + 1;
    case 'M': return date->tm_min;
    case 'S': return date->tm_sec;
    case 'u': return days_since_monday(date) + 1;
    case 'U': return (date->tm_yday + 7 - date->tm_wday) / 7;
    case 'V': return week;
    case 'w': return date->tm_wday;
    case 'W': return (date->tm_yday + 7 - days_since_monday(date)) / 7;
    case 'y': return year % 100;
    case 'Y': return year;
    default: return -1;
  }
}

static const char *text_for(char conversion, const struct tm *date) {
  static const char *const days[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                     "Thursday", "Friday", "Saturday"};
  static const char *const months[] = {"January",   "February", "March",    "April",
                                       "May",       "June",     "July",     "August",
                                       "September", "October",  "November", "December"};
  switch (conversion) {
    case 'a': case 'A': return days[date->tm_wday];
    case 'b': case 'B': case 'h': return months[date->tm_mon];
    case 'n': return "\n";
    case 'p': return date->tm_hour < 12 ? "AM" : "PM";
    case 't': return "\t";
    case 'z': return "+0000";
    case 'Z': return "UTC";
    default: return "%";
  }
}

static void convert(char conversion, const struct tm *date) {
  const int number = number_for(conversion, date);
  if (number >= 0) {
    const unsigned char width = conversion == 'j'                        ? 3
                                : conversion == 'u' || conversion == 'w' ? 1
                                                                         : 2;
    put_number(number, width, conversion == 'e' ? ' ' : '0');
  } else {
    const bool is_short = conversion == 'a' || conversion == 'b' || conversion == 'h';
    put_text(text_for(conversion, date), is_short ? 3 : 9);
  }
}

/* The conversions that stand for several others. Each letter there is a conversion. */
static const char *parts_of(char conversion) {
  switch (conversion) {
    case 'c': return "a b e H:M:S Y";
    case 'D': case 'x': return "m/d/y";
    case 'F': return "Y-m-d";
    case 'r': return "I:M:S p";
    case 'R': return "H:M";
    case 'T': case 'X': return "H:M:S";
    default: return NULL;
  }
}

size_t strftime(char *restrict to, size_t size, const char *restrict format,
                const struct tm *restrict date) {
  next = to;
  room = size;
  for (; *format; ++format) {
    if (*format != '%' || format[1] == 0) {
      put(*format);
      continue;
    }
    format += (format[1] == 'E' || format[1] == 'O') && format[2] != 0 ? 2 : 1;
    const char *parts = parts_of(*format);
    if (!parts) convert(*format, date);
    for (; parts && *parts; ++parts) {
      if (*parts >= 'A') convert(*parts, date);
      else put(*parts);
    }
  }
  if (room == 0) return 0;
  *next = 0;
  return next - to;
}

char *asctime(const struct tm *date) {
  static char text[26];
  strftime(text, sizeof text, "%c\n", date);
  return text;
}

char *ctime(const time_t *moment) { return asctime(gmtime(moment)); }
