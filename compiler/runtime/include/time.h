#ifndef __XCC_TIME_H
#define __XCC_TIME_H

#include <stddef.h>

#define CLOCKS_PER_SEC ((clock_t)60)

typedef long clock_t;
typedef long time_t;

struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
};

/* There is no clock, so these give -1. */
clock_t clock(void);
time_t time(time_t *result);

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
