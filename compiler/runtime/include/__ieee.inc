/* IEEE 754 arithmetic on bit patterns, rounded to nearest with ties to even. A unit defines the
 * type `word` and the macros WIDTH and FRACTION_BITS, then includes this for its format.
 *
 * Each operation unpacks its operands, works on a significand that has guard bits, and packs the
 * result. The lowest guard bit is sticky: it is set if anything that was not zero fell off. */
#include <stdbool.h>
#include <stdint.h>

#define SHARED static __attribute__((noinline))

#define BIT(position) ((word)1 << (position))
#define SIGN BIT(WIDTH - 1)
#define INFINITE (SIGN - BIT(FRACTION_BITS))
#define NOT_A_NUMBER (INFINITE | BIT(FRACTION_BITS - 1))

enum {
  TOP_EXPONENT = (1 << (WIDTH - 1 - FRACTION_BITS)) - 1, /* of infinities and NaNs */
  BIAS = TOP_EXPONENT / 2,
  GUARD_BITS = WIDTH == 32 ? 7 : 8,  /* a whole byte, if that leaves room for a carry */
  LEAD = FRACTION_BITS + GUARD_BITS, /* the place of a normalised significand's first bit */
  UNIT = BIAS + LEAD                 /* the exponent at which the significand is the value */
};

/* The number being worked on is significand * 2^(exponent - UNIT). */
static bool is_negative;
static int exponent;
static word significand;

/* In the order of magnitude. */
enum { KIND_ZERO, KIND_FINITE, KIND_INFINITE, KIND_NAN };

static uint8_t top_byte(word bits) { return bits >> (WIDTH - 8); }
static bool sign_of(word bits) { return top_byte(bits) >> 7; }

SHARED void shift_right(unsigned count) {
  word bits = significand;
  uint8_t left = count < WIDTH ? count : WIDTH, lost = 0;
  for (; left >= 8; left -= 8) {
    lost |= (uint8_t)bits;
    bits >>= 8;
  }
  for (; left != 0; --left) {
    lost |= (uint8_t)bits & 1;
    bits >>= 1;
  }
  significand = bits | (lost != 0);
}

/* The significand must not be zero. */
SHARED void normalise(void) {
  enum { TOP_LEAD = 1 << LEAD % 8 };
  while (top_byte(significand) >= 2 * TOP_LEAD) {
    shift_right(1);
    ++exponent;
  }
  for (; (uint16_t)(significand >> (WIDTH - 16)) < TOP_LEAD; exponent -= 8) significand <<= 8;
  for (; top_byte(significand) < TOP_LEAD; --exponent) significand <<= 1;
}

/* Gives the number's kind. */
SHARED uint8_t unpack(word bits) {
  is_negative = sign_of(bits);
  exponent = (uint16_t)(bits >> (WIDTH - 16)) >> FRACTION_BITS % 16 & TOP_EXPONENT;
  significand = (bits & (BIT(FRACTION_BITS) - 1)) << GUARD_BITS;
  if (exponent == TOP_EXPONENT) return significand == 0 ? KIND_INFINITE : KIND_NAN;
  if (exponent != 0) {
    significand |= BIT(LEAD);
  } else {
    if (significand == 0) return KIND_ZERO;
    exponent = 1;
    normalise();
  }
  return KIND_FINITE;
}

static word with_sign(word magnitude) { return magnitude | (word)is_negative << (WIDTH - 1); }

SHARED word pack(void) {
  if (significand == 0) return with_sign(0);
  normalise();
  if (exponent >= TOP_EXPONENT) return with_sign(INFINITE);
  if (exponent < 1) {
    shift_right(1 - exponent);
    exponent = 1;
  }
  const uint8_t is_odd = (uint8_t)(significand >> GUARD_BITS) & 1;
  const uint8_t below_half = (1 << (GUARD_BITS - 1)) - 1;
  const word rounded = (significand + (uint8_t)(below_half + is_odd)) >> GUARD_BITS;
  /* The leading bit, and any carry out of it, add to the exponent's field. */
  const uint16_t field = (exponent - 1) << FRACTION_BITS % 16;
  return with_sign(rounded + ((word)field << (WIDTH - 16)));
}

SHARED word add(word left, word right) {
  if ((left & ~SIGN) < (right & ~SIGN)) {
    const word larger = right;
    right = left;
    left = larger;
  }
  const uint8_t left_kind = unpack(left);
  const word larger = significand;
  const int larger_exponent = exponent;
  const uint8_t right_kind = unpack(right);
  const bool subtracts = sign_of(left) != is_negative;
  if (left_kind == KIND_NAN || (right_kind == KIND_INFINITE && subtracts)) return NOT_A_NUMBER;
  if (left_kind == KIND_INFINITE) return left;

  if (right_kind != KIND_ZERO) shift_right(larger_exponent - exponent);
  exponent = larger_exponent;
  if (subtracts) {
    significand = larger - significand;
    is_negative = !is_negative && significand != 0;
  } else {
    significand += larger;
  }
  return pack();
}

SHARED word multiply(word left, word right) {
  enum { BYTES = FRACTION_BITS / 8 + 1 };
  const uint8_t right_kind = unpack(right);
  word multiplier = significand >> GUARD_BITS;
  const int right_exponent = exponent;
  const uint8_t left_kind = unpack(left);
  is_negative ^= sign_of(right);
  if (left_kind == KIND_NAN || right_kind == KIND_NAN) return NOT_A_NUMBER;
  if (left_kind == KIND_INFINITE || right_kind == KIND_INFINITE) {
    return left_kind == KIND_ZERO || right_kind == KIND_ZERO ? NOT_A_NUMBER : with_sign(INFINITE);
  }

  word product = 0;
  uint8_t lost = 0;
  for (uint8_t bytes = BYTES; bytes != 0; --bytes, multiplier >>= 8) {
    uint8_t bits = multiplier;
    if (bits == 0 && product == 0) continue;
    for (uint8_t count = 8; count != 0; --count, bits >>= 1) {
      lost |= (uint8_t)product;
      product >>= 1;
      if (bits & 1) product += significand;
    }
  }
  significand = product | (lost & 1);
  exponent += right_exponent - BIAS + (8 * BYTES - 1 - FRACTION_BITS);
  return pack();
}

SHARED word divide(word left, word right) {
  enum { QUOTIENT_BITS = FRACTION_BITS + 4 }; /* a leading zero, the result, half, and sticky */
  const uint8_t right_kind = unpack(right);
  const word divisor = significand;
  const int right_exponent = exponent;
  const uint8_t left_kind = unpack(left);
  is_negative ^= sign_of(right);
  if (left_kind == KIND_NAN || right_kind == KIND_NAN) return NOT_A_NUMBER;
  if (left_kind > right_kind) return with_sign(INFINITE);
  if (left_kind < right_kind) return with_sign(0);
  if (left_kind != KIND_FINITE) return NOT_A_NUMBER;

  word remainder = significand, quotient = 0;
  for (uint8_t count = QUOTIENT_BITS; count != 0; --count, remainder <<= 1) {
    quotient <<= 1;
    if (remainder >= divisor) {
      remainder -= divisor;
      quotient |= 1;
    }
  }
  significand = quotient | (remainder != 0);
  exponent += UNIT - (QUOTIENT_BITS - 1) - right_exponent;
  return pack();
}

/* -1, 0 or 1, or 2 if either is a NaN. */
SHARED signed char compare(word left, word right) {
  const word left_size = left & ~SIGN, right_size = right & ~SIGN;
  if (left_size > INFINITE || right_size > INFINITE) return 2;
  if (left == right || (left_size | right_size) == 0) return 0;
  return sign_of(left_size > right_size ? left : right) == (left_size > right_size) ? -1 : 1;
}

SHARED word from_32(uint32_t value, bool is_signed) {
  is_negative = is_signed && (int32_t)value < 0;
  significand = is_negative ? -value : value;
  exponent = UNIT;
  return pack();
}

/* value * 2^scale */
SHARED word from_64(uint64_t value, bool is_signed, int scale) {
  is_negative = is_signed && (int64_t)value < 0;
  if (is_negative) value = -value;
  for (exponent = UNIT + scale; (word)value != value; ++exponent) value = value >> 1 | (value & 1);
  significand = value;
  return pack();
}

/* Leaves the whole part in the significand. Gives how far left it must still be shifted. */
SHARED uint8_t drop_fraction(word bits) {
  unpack(bits);
  if (exponent >= UNIT) return exponent - UNIT;
  shift_right(UNIT - 1 - exponent);
  significand >>= 1; /* with the sticky bit */
  return 0;
}

/* These serve signed and unsigned results. C gives no meaning to one that is out of range. */
SHARED uint32_t to_32(word bits) {
  const uint8_t count = drop_fraction(bits);
  const uint32_t whole = (uint32_t)significand << (count & 31);
  return is_negative ? -whole : whole;
}

SHARED uint64_t to_64(word bits) {
  const uint8_t count = drop_fraction(bits);
  const uint64_t whole = (uint64_t)significand << (count & 63);
  return is_negative ? -whole : whole;
}
