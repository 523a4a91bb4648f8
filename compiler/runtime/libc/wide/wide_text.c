#include <string.h>
#include <wchar.h>

size_t wcslen(const wchar_t *text) {
  size_t length = 0;
  while (text[length]) ++length;
  return length;
}

int wcsncmp(const wchar_t *left, const wchar_t *right, size_t limit) {
  for (; limit != 0; --limit, ++left, ++right) {
    if (*left != *right || *left == 0) return wmemcmp(left, right, 1);
  }
  return 0;
}

int wcscmp(const wchar_t *left, const wchar_t *right) { return wcsncmp(left, right, -1); }
int wcscoll(const wchar_t *left, const wchar_t *right) { return wcscmp(left, right); }

wchar_t *wcscpy(wchar_t *restrict to, const wchar_t *restrict from) {
  return wmemcpy(to, from, wcslen(from) + 1);
}

wchar_t *wcsncpy(wchar_t *restrict to, const wchar_t *restrict from, size_t size) {
  for (size_t i = 0; i != size; ++i) from += (to[i] = *from) != 0;
  return to;
}

wchar_t *wcsncat(wchar_t *restrict to, const wchar_t *restrict from, size_t limit) {
  wchar_t *end = wcschr(to, 0);
  while (limit-- != 0 && *from) *end++ = *from++;
  *end = 0;
  return to;
}

wchar_t *wcscat(wchar_t *restrict to, const wchar_t *restrict from) {
  return wcsncat(to, from, -1);
}

size_t wcsxfrm(wchar_t *restrict to, const wchar_t *restrict from, size_t size) {
  if (wcslen(from) < size) wcscpy(to, from);
  return wcslen(from);
}

wchar_t *wcschr(const wchar_t *text, wchar_t character) {
  while (*text && *text != character) ++text;
  return *text == character ? (wchar_t *)text : NULL;
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t character) {
  const wchar_t *at = wcschr(text, 0);
  while (at != text && *at != character) --at;
  return *at == character ? (wchar_t *)at : NULL;
}

wchar_t *wcsstr(const wchar_t *text, const wchar_t *part) {
  for (const size_t length = wcslen(part); wcsncmp(text, part, length) != 0;) {
    if (*text++ == 0) return NULL;
  }
  return (wchar_t *)text;
}

static size_t span(const wchar_t *text, const wchar_t *set, _Bool is_inside) {
  size_t length = 0;
  while (text[length] && (wcschr(set, text[length]) != NULL) == is_inside) ++length;
  return length;
}

size_t wcsspn(const wchar_t *text, const wchar_t *set) { return span(text, set, 1); }
size_t wcscspn(const wchar_t *text, const wchar_t *set) { return span(text, set, 0); }

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set) {
  const size_t length = wcscspn(text, set);
  return text[length] ? (wchar_t *)text + length : NULL;
}

wchar_t *wcstok(wchar_t *restrict text, const wchar_t *restrict set, wchar_t **restrict rest) {
  wchar_t *start = text ? text : *rest;
  start += wcsspn(start, set);
  *rest = start + wcscspn(start, set);
  if (*start == 0) return NULL;
  if (**rest) *(*rest)++ = 0;
  return start;
}

int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count) {
  for (size_t i = 0; i != count; ++i) {
    if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
  }
  return 0;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t character, size_t count) {
  for (; count != 0; --count, ++text) {
    if (*text == character) return (wchar_t *)text;
  }
  return NULL;
}

wchar_t *wmemcpy(wchar_t *restrict to, const wchar_t *restrict from, size_t count) {
  return memcpy(to, from, count * sizeof *to);
}

wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) {
  return memmove(to, from, count * sizeof *to);
}

wchar_t *wmemset(wchar_t *to, wchar_t character, size_t count) {
  while (count != 0) to[--count] = character;
  return to;
}
