/* In the "C" locale each byte is the character with that number, and there is no shift state. */
#include <__xcc.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <uchar.h>

enum { INVALID = -1, INCOMPLETE = -2 };

wint_t btowc(int byte) { return byte == EOF ? WEOF : (unsigned char)byte; }
int wctob(wint_t character) { return character > 0xFF ? EOF : (int)character; }
int mbsinit(UNUSED const mbstate_t *state) { return 1; }

size_t mbrtowc(wchar_t *restrict to, const char *restrict from, size_t size,
               UNUSED mbstate_t *state) {
  if (from && size == 0) return INCOMPLETE;
  if (from && to) *to = *from;
  return from && *from;
}

size_t mbrlen(const char *restrict text, size_t size, mbstate_t *state) {
  return mbrtowc(NULL, text, size, state);
}

size_t wcrtomb(char *restrict to, wchar_t character, mbstate_t *state) {
  return c32rtomb(to, character, state);
}

size_t mbsrtowcs(wchar_t *restrict to, const char **restrict from, size_t size,
                 UNUSED mbstate_t *state) {
  if (!to) return strlen(*from);
  for (size_t length = 0; length != size; ++length) {
    if ((to[length] = *(*from)++) != 0) continue;
    *from = NULL;
    return length;
  }
  return size;
}

size_t wcsrtombs(char *restrict to, const wchar_t **restrict from, size_t size, mbstate_t *state) {
  const wchar_t *const text = *from;
  for (size_t length = 0; !to || length != size; ++length) {
    char unwanted;
    if (wcrtomb(to ? to + length : &unwanted, text[length], state) != 1) return INVALID;
    if (to) *from = text[length] ? text + length + 1 : NULL;
    if (text[length] == 0) return length;
  }
  return size;
}

size_t mbrtoc16(char16_t *restrict to, const char *restrict from, size_t size, mbstate_t *state) {
  return mbrtowc(to, from, size, state);
}

size_t mbrtoc32(char32_t *restrict to, const char *restrict from, size_t size, mbstate_t *state) {
  if (to && from && size != 0) *to = *from;
  return mbrlen(from, size, state);
}

size_t c16rtomb(char *restrict to, char16_t character, mbstate_t *state) {
  return c32rtomb(to, character, state);
}

size_t c32rtomb(char *restrict to, char32_t character, UNUSED mbstate_t *state) {
  if (to && character > 0xFF) {
    errno = EILSEQ;
    return INVALID;
  }
  if (to) *to = character;
  return 1;
}
