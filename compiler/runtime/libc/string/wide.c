#include <wchar.h>

size_t wcslen(const wchar_t *text) {
  size_t length = 0;
  while (text[length]) ++length;
  return length;
}

int wcscmp(const wchar_t *left, const wchar_t *right) {
  while (*left && *left == *right) ++left, ++right;
  return (*left > *right) - (*left < *right);
}

wchar_t *wcscpy(wchar_t *restrict to, const wchar_t *restrict from) {
  for (wchar_t *at = to; (*at = *from) != 0; ++at) ++from;
  return to;
}
