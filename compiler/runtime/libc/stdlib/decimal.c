#include <__decimal.h>

struct __decimal __decimal;

#define DIGITS __decimal.digits

void __decimal_clear(void) {
  __decimal.count = __decimal.point = 0;
  __decimal.is_inexact = false;
}

uint8_t __decimal_digit(int index) {
  return (unsigned)index < (unsigned)__decimal.count ? DIGITS[index] : 0;
}

void __decimal_append(uint8_t digit) {
  if (__decimal.count != DECIMAL_CAPACITY) DIGITS[__decimal.count++] = digit;
  else if (digit != 0) __decimal.is_inexact = true;
}

void __decimal_prepend(uint8_t digit) {
  for (uint8_t *at = DIGITS, *end = DIGITS + __decimal.count; at != end; ++at) {
    const uint8_t displaced = *at;
    *at = digit;
    digit = displaced;
  }
  __decimal_append(digit);
  ++__decimal.point;
}

void __decimal_double(uint8_t carry) {
  for (uint8_t *at = DIGITS + __decimal.count; at != DIGITS;) {
    --at;
    const uint8_t sum = 2 * *at + carry;
    carry = sum >= 10;
    *at = carry ? sum - 10 : sum;
  }
  if (carry) __decimal_prepend(1);
}

/* Long division in place: the quotient's digits never overtake the dividend's. */
void __decimal_divide_by_16(void) {
  const uint8_t *next = DIGITS, *const end = DIGITS + __decimal.count;
  uint8_t remainder = 0;
  __decimal.count = 0;
  while (next != end || remainder != 0) {
    remainder = remainder * 10 + (next != end ? *next++ : 0);
    if (remainder >= 16 || __decimal.count != 0) __decimal_append(remainder >> 4);
    else --__decimal.point;
    remainder &= 15;
  }
}
