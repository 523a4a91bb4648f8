/* Taylor series, and arithmetic with twice the precision. */
#include <__math.h>

const double __inverse_factorials[18] = {
    1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880,
    1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800, 1. / 87178291200,
    1. / 1307674368000, 1. / 20922789888000, 1. / 355687428096000};

const double __inverse_odd_numbers[14] = {
    1, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13,
    1. / 15, 1. / 17, 1. / 19, 1. / 21, 1. / 23, 1. / 25, 1. / 27};

const Pair __pair_log_of_2 = {M_LN2, 0x1.abc9e3b39803fp-56};

SHARED double __polynomial(double x, const double *coefficients, uint8_t count, uint8_t stride) {
  double sum = 0;
  while (count-- != 0) sum = sum * x + coefficients[(uint8_t)(count * stride)];
  return sum;
}

/* Sets the pair to exactly a + b. */
static SHARED void set_to_sum(Pair *pair, double a, double b) {
  const bool is_in_order = exponent_of(a) >= exponent_of(b);
  const double larger = is_in_order ? a : b, smaller = is_in_order ? b : a;
  pair->high = larger + smaller;
  pair->low = larger - pair->high + smaller;
}

SHARED void __pair_add(Pair *sum, const Pair *term) {
  const double lows = sum->low + term->low;
  set_to_sum(sum, sum->high, term->high);
  set_to_sum(sum, sum->high, sum->low + lows);
}

/* The first 26 bits, so that the product of two is exact. */
static double head_of(double x) { return with_bits(bits_of(x) & UINT64_MAX << 27); }

/* The rest is 2^-25 of the product at most, so its own rounding is below 2^-76 of that. */
SHARED void __pair_multiply(Pair *product, const Pair *factor) {
  const double left = head_of(product->high), right = head_of(factor->high);
  const double rest = left * (factor->high - right + factor->low) +
                      (product->high - left + product->low) * factor->high;
  set_to_sum(product, left * right, rest);
}
