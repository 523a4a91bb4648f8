#ifndef __XCC___PRINT_H
#define __XCC___PRINT_H

#include <__format.h>
#include <__xcc.h>

/* What the parts of printf share. */
#ifndef __PRINT_MARKS
#define __PRINT_MARKS UINT64_MAX
#define __PRINT_LETTERS UINT64_MAX
#endif
#define PRINTS(character) FORMATS_HAVE(__PRINT, character)
#define PRINTS_LETTER(lower) FORMATS_HAVE_LETTER(__PRINT, lower)
#define PRINTS_WIDTH (PRINTS('*') || (__PRINT_MARKS >> '1' & 0x1FF) != 0)

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16 };
enum {
  POSSIBLE_FLAGS = (PRINTS('-') || PRINTS('*')) * LEFT | PRINTS('+') * PLUS | PRINTS(' ') * SPACE |
                   PRINTS('#') * ALTERNATE | PRINTS('0') * ZEROS
};

/* Of the conversion in hand. */
extern uint8_t __print_flags;
extern int __print_precision;
#define HAS_FLAG(flag) ((POSSIBLE_FLAGS & (flag)) && (__print_flags & (flag)))
#define PRECISION (PRINTS('.') ? __print_precision : -1) /* negative if none is given */

void __print_character(char character);
/* Writes what comes before a number's `length` characters: padding, the sign, and a prefix such
 * as 0x if `x` is its letter. */
void __print_number_head(int length, char sign, char x);
void __print_float(char conversion, const uint8_t *bytes);

static inline char sign_character(bool is_negative) {
  return is_negative ? '-' : HAS_FLAG(PLUS) ? '+' : HAS_FLAG(SPACE) ? ' ' : 0;
}

static inline char digit_character(uint8_t digit, bool is_upper) {
  return digit + (digit < 10 ? '0' : is_upper ? 'A' - 10 : 'a' - 10);
}

#endif
