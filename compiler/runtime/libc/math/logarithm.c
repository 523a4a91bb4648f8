/* With x = m * 2^k and s = (m - 1) / (m + 1), log x = k log 2 + 2 (s + s^3/3 + s^5/5 + ...). */
#include <__math.h>

/* Gives m, which is within a factor of the root of two of one. */
static SHARED double reduce(double x, int *k) {
  const double m = frexp(x, k);
  if (m >= M_SQRT1_2) return m;
  --*k;
  return m + m;
}

static bool is_ordinary(double x) { return !is_negative(x) && __classify(x) > FP_ZERO; }

static SHARED double special_log(double x) {
  return x == 0 ? __range_error(-1) : x < 0 ? __domain_error() : x;
}

/* 2s is f - sf, where f = m - 1 is exact. That leaves rounding only in the smaller terms. */
SHARED double log(double x) {
  if (!is_ordinary(x)) return special_log(x);
  int k;
  const double f = reduce(x, &k) - 1, s = f / (f + 2), square = s * s;
  const double tail = (square + square) * __polynomial(square, __inverse_odd_numbers + 1, 10, 1);
  return k * M_LN2 + (f - s * (f - tail));
}

SHARED double log1p(double x) {
  const double sum = 1 + x;
  if (sum == 1) return x;
  return is_ordinary(sum) ? log(sum) + (x - (sum - 1)) / sum : special_log(sum);
}

static void set_to_ratio(Pair *s, double m) {
  const double f = m - 1;
  Pair error = {m};
  __pair_add(&error, &(Pair){1});
  const double divisor = error.high;
  *s = (Pair){f / divisor};
  __pair_multiply(&error, s);
  s->low = (f - error.high - error.low) / divisor;
}

SHARED void __pair_log(Pair *result, double x) {
  static const Pair third = {1. / 3, 0x1.5555555555555p-56}, one = {1}, two = {2};
  int k;
  Pair s;
  set_to_ratio(&s, reduce(x, &k));
  Pair square = s;
  __pair_multiply(&square, &s);
  *result = (Pair){__polynomial(square.high, __inverse_odd_numbers + 2, 12, 1)};
  __pair_multiply(result, &square);
  __pair_add(result, &third);
  __pair_multiply(result, &square);
  __pair_add(result, &one);
  __pair_multiply(result, &s);
  __pair_multiply(result, &two);
  Pair whole = {k};
  __pair_multiply(&whole, &__pair_log_of_2);
  __pair_add(result, &whole);
}

/* In pairs, so that a power of the base gives a whole number. */
static SHARED double scaled_log(double x, const Pair *factor) {
  if (!is_ordinary(x)) return special_log(x);
  Pair result;
  __pair_log(&result, x);
  __pair_multiply(&result, factor);
  return result.high;
}

double log2(double x) {
  static const Pair factor = {M_LOG2E, 0x1.777d0ffda0d24p-56};
  return scaled_log(x, &factor);
}

double log10(double x) {
  static const Pair factor = {M_LOG10E, 0x1.95355baaafad3p-57};
  return scaled_log(x, &factor);
}
