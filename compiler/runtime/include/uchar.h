#ifndef __XCC_UCHAR_H
#define __XCC_UCHAR_H

#include <wchar.h>

typedef uint_least16_t char16_t;
typedef uint_least32_t char32_t;

size_t mbrtoc16(char16_t *restrict to, const char *restrict from, size_t size, mbstate_t *state);
size_t mbrtoc32(char32_t *restrict to, const char *restrict from, size_t size, mbstate_t *state);
size_t c16rtomb(char *restrict to, char16_t character, mbstate_t *state);
size_t c32rtomb(char *restrict to, char32_t character, mbstate_t *state);

#endif
