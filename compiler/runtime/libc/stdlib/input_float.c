/* Reads a floating constant, and rounds it correctly. It becomes an integer of more bits than a
 * double has, times a power of two. The lowest bit is set if anything was left out. */
#include <__decimal.h>
#include <__scan.h>
#include <ctype.h>

extern uint32_t __f32_from_scaled(uint64_t value, int scale);
extern uint64_t __f64_from_scaled(uint64_t value, int scale);

enum { FAR_OUT_OF_RANGE = 9999, DECIMAL_RANGE = 330 };

static uint64_t integer;
static int scale;

static bool take_word(const char *word) {
  while (*word) {
    if (!__input_take_if(*word++)) return false;
  }
  accept_input();
  return true;
}

/* Gives whether the number has any digits, with those taken before. */
static bool take_digits(uint8_t base, bool has_digits) {
  bool is_fraction = false;
  for (;;) {
    const int8_t digit = __input_take_digit(base);
    if (digit >= 0) {
      has_digits = true;
      if (digit != 0 || __decimal.count != 0) {
        __decimal_append(digit);
        __decimal.point += !is_fraction;
      } else {
        __decimal.point -= is_fraction;
      }
    } else if (!is_fraction && __input_take_if('.')) {
      is_fraction = true;
      if (has_digits) accept_input();
    } else {
      return has_digits;
    }
  }
}

static int take_exponent(char letter) {
  if (!__input_take_if(letter)) return 0;
  const bool is_negative = __input_take_sign();
  int exponent = 0;
  for (int8_t digit; (digit = __input_take_digit(10)) >= 0;) {
    exponent = exponent <= FAR_OUT_OF_RANGE / 10 ? exponent * 10 + digit : FAR_OUT_OF_RANGE;
  }
  return is_negative ? -exponent : exponent;
}

static void keep_digits(uint8_t count, uint8_t base) {
  for (uint8_t i = 0; i != count; ++i) integer = integer * base + __decimal_digit(i);
  for (int i = count; i < __decimal.count; ++i) __decimal.is_inexact |= __decimal.digits[i] != 0;
  integer |= __decimal.is_inexact;
}

/* A whole part of 18 or 19 digits has from 57 to 64 bits. */
static void convert_decimal(void) {
  if (__decimal.point > DECIMAL_RANGE || __decimal.point < -DECIMAL_RANGE) {
    scale = __decimal.point > 0 ? FAR_OUT_OF_RANGE : -FAR_OUT_OF_RANGE;
    integer = 1;
    return;
  }
  for (; __decimal.point > 19; scale += 4) __decimal_divide_by_16();
  for (; __decimal.point < 18; --scale) __decimal_double(0);
  keep_digits(__decimal.point, 10);
}

static void take_finite(void) {
  const bool has_zero = __input_take_digit(1) == 0;
  __decimal_clear();
  if (has_zero && __input_take_if('x')) {
    if (!take_digits(16, false)) return;
    scale = 4 * (__decimal.point - 16) + take_exponent('p');
    keep_digits(16, 16);
  } else if (take_digits(10, has_zero)) {
    __decimal.point += take_exponent('e');
    if (__decimal.count != 0) convert_decimal();
  }
}

static void take_payload(void) {
  if (!__input_take_if('(')) return;
  while (isalnum(__input_peek()) || __input_peek() == '_') __input_take();
  take_word(")");
}

void __input_float(void *result, uint8_t size) {
  const bool is_negative = __input_take_sign();
  const char first = tolower(__input_peek());
  bool is_nan = false, is_named = false;
  integer = scale = 0;
  if (first == 'i') {
    is_named = take_word("inf");
    if (is_named) take_word("inity");
  } else if (first == 'n') {
    is_named = is_nan = take_word("nan");
    if (is_named) take_payload();
  } else {
    take_finite();
  }
  if (is_named) {
    integer = 1;
    scale = FAR_OUT_OF_RANGE;
  }

  if (size == 4) *(uint32_t *)result = __f32_from_scaled(integer, scale);
  else *(uint64_t *)result = __f64_from_scaled(integer, scale);
  uint16_t *const top = (uint16_t *)((char *)result + size) - 1;
  const uint16_t lowest_normal = size == 4 ? 0x80 : 0x10;
  if (!is_named && integer != 0 && (*top < lowest_normal || *top == 0x8000 - lowest_normal)) {
    __input.is_out_of_range = true;
  }
  if (is_nan) *top |= lowest_normal >> 1;
  if (is_negative && __input.accepted != 0) *top |= 0x8000;
}
