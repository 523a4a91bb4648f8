/* The "C" locale, in which a character is a byte. */
#include <limits.h>
#include <locale.h>
#include <stdlib.h>

char *setlocale(int category, const char *name) {
  (void)category;
  return !name || name[0] == 0 || (name[0] == 'C' && name[1] == 0) ? "C" : NULL;
}

struct lconv *localeconv(void) {
  enum { NONE = CHAR_MAX };
  static struct lconv conventions = {".", "", "", "", "", "", "", "", "", "",
                                     NONE, NONE, NONE, NONE, NONE, NONE, NONE,
                                     NONE, NONE, NONE, NONE, NONE, NONE, NONE};
  return &conventions;
}

int mbtowc(wchar_t *restrict to, const char *restrict from, size_t size) {
  if (!from) return 0;
  if (size == 0) return -1;
  if (to) *to = *from;
  return *from != 0;
}

int mblen(const char *text, size_t size) { return mbtowc(NULL, text, size); }

int wctomb(char *to, wchar_t character) {
  if (!to) return 0;
  if (character > UCHAR_MAX) return -1;
  *to = character;
  return 1;
}

size_t mbstowcs(wchar_t *restrict to, const char *restrict from, size_t size) {
  size_t length = 0;
  while (length != size && (to[length] = from[length]) != 0) ++length;
  return length;
}

size_t wcstombs(char *restrict to, const wchar_t *restrict from, size_t size) {
  size_t length = 0;
  for (; length != size; ++length) {
    if (wctomb(to + length, from[length]) < 0) return -1;
    if (from[length] == 0) break;
  }
  return length;
}
