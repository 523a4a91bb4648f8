/* What the compiler calls for `float`. */
#include <stdint.h>

typedef uint32_t word;
#define WIDTH 32
#define FRACTION_BITS 23
#include <__ieee.inc>

word __f32_add(word left, word right) { return add(left, right); }
word __f32_sub(word left, word right) { return add(left, right ^ SIGN); }
word __f32_mul(word left, word right) { return multiply(left, right); }
word __f32_div(word left, word right) { return divide(left, right); }
signed char __f32_compare(word left, word right) { return compare(left, right); }

word __f32_from_i32(int32_t value) { return from_32(value, true); }
word __f32_from_u32(uint32_t value) { return from_32(value, false); }
word __f32_from_i64(int64_t value) { return from_64(value, true, 0); }
word __f32_from_u64(uint64_t value) { return from_64(value, false, 0); }
word __f32_from_scaled(uint64_t value, int scale) { return from_64(value, false, scale); }

int32_t __f32_to_i32(word bits) { return to_32(bits); }
uint32_t __f32_to_u32(word bits) { return to_32(bits); }
int64_t __f32_to_i64(word bits) { return to_64(bits); }
uint64_t __f32_to_u64(word bits) { return to_64(bits); }

word __f64_to_f32(uint64_t bits) {
  const uint16_t top = bits >> 48;
  const int field = top >> 4 & 0x7FF;
  is_negative = top >> 15;
  significand = ((word)(bits >> 24) & (BIT(28) - 1)) | (((word)bits & 0xFFFFFF) != 0);
  if (field == 0x7FF) return with_sign(significand == 0 ? INFINITE : NOT_A_NUMBER);
  significand |= BIT(28); /* a zero or a subnormal still rounds to zero */
  exponent = field - 1023 - 28 + UNIT;
  return pack();
}
