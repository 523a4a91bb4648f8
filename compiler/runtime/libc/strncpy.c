#include <string.h>

char *strncpy(char *restrict to, const char *restrict from, size_t size) {
  for (char *at = to; size != 0; --size) {
    if ((*at++ = *from) != 0) ++from;
  }
  return to;
}
