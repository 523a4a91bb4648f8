#include <__scan.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>

struct __input __input;

void __input_open(const char *text) { __input = (struct __input){.text = text, .limit = -1}; }

void __input_close(char **end) {
  if (end) *end = (char *)__input.text + __input.accepted;
  if (__input.is_out_of_range) errno = ERANGE;
}

#if defined __NEEDS_scanf || defined __NEEDS_fscanf || defined __NEEDS_vscanf || \
    defined __NEEDS_vfscanf
#define IS_CONSOLE (!__input.text)
#else
#define IS_CONSOLE 0
#endif

int __input_peek(void) {
  if (__input.taken == __input.limit) return EOF;
  if (IS_CONSOLE) return __peek_console();
  const char character = __input.text[__input.taken];
  return character != 0 ? character : EOF;
}

void __input_take(void) {
  if (IS_CONSOLE) __read_console();
  ++__input.taken;
}

void __input_skip_spaces(void) {
  while (isspace(__input_peek())) __input_take();
}

bool __input_take_if(char lower) {
  if (tolower(__input_peek()) != lower) return false;
  __input_take();
  return true;
}

bool __input_take_sign(void) { return !__input_take_if('+') && __input_take_if('-'); }

int8_t __input_take_digit(uint8_t base) {
  const char character = tolower(__input_peek());
  const uint8_t digit = isdigit(character)   ? character - '0'
                        : islower(character) ? character - 'a' + 10
                                             : base;
  if (digit >= base) return -1;
  __input_take();
  accept_input();
  return digit;
}

/* Takes a leading 0 or 0x. Gives the base, which the prefix decides if none is set. */
static uint8_t take_prefix(uint8_t base) {
  if (__input_take_digit(1) < 0) return base != 0 ? base : 10;
  if ((base == 0 || base == 16) && __input_take_if('x')) return 16;
  return base != 0 ? base : 8;
}

/* The number is worked on as bytes, so that every size shares one loop. */
void __input_integer(void *result, uint8_t size, uint8_t base, bool is_signed) {
  uint8_t *const number = result;
  const bool is_negative = __input_take_sign();
  base = take_prefix(base);
  __clear_bytes(result, size);
  uint8_t overflow = 0;
  for (int8_t digit; (digit = __input_take_digit(base)) >= 0;) {
    uint8_t carry = digit;
    for (uint8_t i = 0; i != size; ++i) {
      const unsigned sum = (unsigned)number[i] * base + carry;
      number[i] = sum;
      carry = sum >> 8;
    }
    overflow |= carry;
  }

  uint8_t *const top = number + size - 1;
  const bool is_large = *top >= 0x80;
  if (is_negative) __negate_bytes(number, size);
  /* Only the most negative number is still large once it is negated. */
  if (is_signed && is_large && (!is_negative || *top < 0x80)) overflow = 1;
  if (!overflow) return;
  __input.is_out_of_range = true;
  for (uint8_t i = 0; i != size; ++i) number[i] = is_signed && is_negative ? 0 : 0xFF;
  if (is_signed) *top ^= 0x80;
}
