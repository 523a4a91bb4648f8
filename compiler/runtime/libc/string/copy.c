#include <string.h>

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length]) ++length;
  return length;
}

char *strcpy(char *restrict to, const char *restrict from) {
  for (char *at = to; (*at = *from) != 0; ++at) ++from;
  return to;
}

char *strncpy(char *restrict to, const char *restrict from, size_t size) {
  size_t length = 0;
  while (length != size && (to[length] = from[length]) != 0) ++length;
  memset(to + length, 0, size - length);
  return to;
}

char *strcat(char *restrict to, const char *restrict from) {
  strcpy(to + strlen(to), from);
  return to;
}

char *strncat(char *restrict to, const char *restrict from, size_t limit) {
  char *end = to + strlen(to);
  for (; limit != 0 && *from; --limit) *end++ = *from++;
  *end = 0;
  return to;
}

size_t strnlen(const char *text, size_t limit) {
  size_t length = 0;
  while (length != limit && text[length]) ++length;
  return length;
}

char *stpcpy(char *restrict to, const char *restrict from) {
  while ((*to = *from++) != 0) ++to;
  return to;
}

size_t strxfrm(char *restrict to, const char *restrict from, size_t size) {
  const size_t length = strlen(from);
  if (length < size) strcpy(to, from);
  return length;
}
