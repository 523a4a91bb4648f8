#ifndef __XCC___FORMAT_H
#define __XCC___FORMAT_H

#include <stdbool.h>
#include <stdint.h>

/* What printf and scanf share. Linking tells which ASCII characters the conversions in the
 * program's formats can have, one bit each: the first 64 in __PRINT_MARKS and __SCAN_MARKS, and the
 * rest in __PRINT_LETTERS and __SCAN_LETTERS. These tests are constants, so code that the formats
 * cannot need is never emitted. An S stands for any wide conversion. */
#define FORMATS_HAVE(family, character) \
  (((character) < 64 ? family##_MARKS : family##_LETTERS) >> (character) % 64 & 1)
#define FORMATS_HAVE_LETTER(family, lower) \
  (FORMATS_HAVE(family, lower) || FORMATS_HAVE(family, (lower) - 'a' + 'A'))
#define FORMATS_HAVE_FLOATS(family)                                        \
  (FORMATS_HAVE_LETTER(family, 'a') || FORMATS_HAVE_LETTER(family, 'e') || \
   FORMATS_HAVE_LETTER(family, 'f') || FORMATS_HAVE_LETTER(family, 'g'))

#define RETURN_WITH_ARGUMENTS(call) \
  va_list arguments;                \
  va_start(arguments, format);      \
  return call

static inline bool is_float_conversion(char conversion) {
  conversion |= 'a' - 'A';
  return conversion == 'a' || (conversion >= 'e' && conversion <= 'g');
}

/* Gives the size in bytes of the integer that a conversion has, and moves on to its letter. */
static inline uint8_t read_size(const char **cursor) {
  for (uint8_t size = sizeof(int);; ++*cursor) {
    const char letter = **cursor;
    if (letter == 'h') size = (*cursor)[-1] == 'h' ? 1 : 2;
    else if (letter == 'l') size *= 2;
    else if (letter == 'j' || letter == 'L') size = 8;
    else if (letter != 'z' && letter != 't') return size > 8 ? 8 : size;
  }
}

#endif
