#include <string.h>

char *strncat(char *restrict to, const char *restrict from, size_t limit) {
  char *end = to + strlen(to);
  for (; limit != 0 && *from; --limit) *end++ = *from++;
  *end = 0;
  return to;
}
