#include <string.h>

char *strcpy(char *restrict to, const char *restrict from) {
  for (char *at = to; (*at = *from) != 0; ++at) ++from;
  return to;
}
