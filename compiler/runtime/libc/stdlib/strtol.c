#include <__scan.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static void read(const char *text, char **end, int base, void *result, uint8_t size,
                 bool is_signed) {
  __input_open(text);
  if (base == 0 || (base >= 2 && base <= 36)) {
    __input_skip_spaces();
    __input_integer(result, size, base, is_signed);
  } else {
    __clear_bytes(result, size);
    errno = EINVAL;
  }
  __input_close(end);
}

#define RETURN_NUMBER(type)                                       \
  type result;                                                    \
  read(text, end, base, &result, sizeof result, (type)-1 < (type)1); \
  return result

long strtol(const char *restrict text, char **restrict end, int base) { RETURN_NUMBER(long); }
long long strtoll(const char *restrict text, char **restrict end, int base) {
  RETURN_NUMBER(long long);
}
intmax_t strtoimax(const char *restrict text, char **restrict end, int base) {
  RETURN_NUMBER(intmax_t);
}

unsigned long strtoul(const char *restrict text, char **restrict end, int base) {
  RETURN_NUMBER(unsigned long);
}
unsigned long long strtoull(const char *restrict text, char **restrict end, int base) {
  RETURN_NUMBER(unsigned long long);
}
uintmax_t strtoumax(const char *restrict text, char **restrict end, int base) {
  RETURN_NUMBER(uintmax_t);
}

long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }

/* Far smaller than strtol. */
int atoi(const char *text) {
  while (isspace(*text)) ++text;
  const bool is_negative = *text == '-';
  if (is_negative || *text == '+') ++text;
  unsigned value = 0;
  while (isdigit(*text)) value = value * 10 + (*text++ - '0');
  return is_negative ? -value : value;
}
