/* What the compiler calls for `double`. */
#include <stdint.h>

typedef uint64_t word;
#define WIDTH 64
#define FRACTION_BITS 52
#include <__ieee.inc>

word __f64_add(word left, word right) { return add(left, right); }
word __f64_sub(word left, word right) { return add(left, right ^ SIGN); }
word __f64_mul(word left, word right) { return multiply(left, right); }
word __f64_div(word left, word right) { return divide(left, right); }
signed char __f64_compare(word left, word right) { return compare(left, right); }

word __f64_from_i32(int32_t value) { return from_32(value, true); }
word __f64_from_u32(uint32_t value) { return from_32(value, false); }
word __f64_from_i64(int64_t value) { return from_64(value, true, 0); }
word __f64_from_u64(uint64_t value) { return from_64(value, false, 0); }
word __f64_from_scaled(uint64_t value, int scale) { return from_64(value, false, scale); }

int32_t __f64_to_i32(word bits) { return to_32(bits); }
uint32_t __f64_to_u32(word bits) { return to_32(bits); }
int64_t __f64_to_i64(word bits) { return to_64(bits); }
uint64_t __f64_to_u64(word bits) { return to_64(bits); }

word __f32_to_f64(uint32_t bits) {
  const uint8_t field = bits >> 23;
  is_negative = bits >> 31;
  significand = bits & (BIT(23) - 1);
  if (field == 0xFF) return with_sign(significand == 0 ? INFINITE : NOT_A_NUMBER);
  if (field != 0) significand |= BIT(23);
  exponent = field + (field == 0) - 127 - 23 + UNIT;
  return pack();
}
