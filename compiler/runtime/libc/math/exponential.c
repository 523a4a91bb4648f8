/* With x = k log 2 + r, e^x = 2^k (1 + r + r^2/2 + ...). */
#include <__math.h>

/* From 2^11 upwards, a power of e or two is far out of range. */
enum { LARGEST_EXPONENT = 10, FAR_OUT_OF_RANGE = 3000 };

/* Sets the result to e^r - 1, and gives k. */
static SHARED int reduce(Pair *result, const Pair *x) {
  const int k = rint(x->high * M_LOG2E);
  *result = (Pair){-k};
  __pair_multiply(result, &__pair_log_of_2);
  __pair_add(result, x);
  const double r = result->high;
  __pair_add(result, &(Pair){r * r * __polynomial(r, __inverse_factorials + 2, 13, 1)});
  return k;
}

SHARED double __pair_exp(const Pair *x, int scale) {
  static const Pair one = {1};
  if (exponent_of(x->high) > LARGEST_EXPONENT) {
    if (is_special(x->high)) return x->high < 0 ? 0 : x->high;
    return ldexp(1, is_negative(x->high) ? -FAR_OUT_OF_RANGE : FAR_OUT_OF_RANGE);
  }
  Pair result;
  scale += reduce(&result, x);
  __pair_add(&result, &one);
  return ldexp(result.high, scale);
}

double exp(double x) { return __pair_exp(&(Pair){x}, 0); }

double exp2(double x) {
  Pair power = {x};
  if (exponent_of(x) <= LARGEST_EXPONENT) __pair_multiply(&power, &__pair_log_of_2);
  return __pair_exp(&power, 0);
}

SHARED double expm1(double x) {
  if (exponent_of(x) < -54) return x;
  if (exponent_of(x) >= 2) return exp(x) - 1;
  Pair result;
  const int k = reduce(&result, &(Pair){x});
  return ldexp(result.high, k) + (ldexp(1, k) - 1);
}

/* Neither is a NaN, and x is not negative. */
static double positive_power(double x, double y) {
  if (x == 1) return 1;
  const bool is_large = (x > 1) != is_negative(y);
  if (x == 0) return is_large ? __range_error(1) : 0;
  if (is_special(x) || is_special(y)) return is_large ? HUGE_VAL : 0;
  /* No logarithm is small enough to bring such a power back into range. */
  if (exponent_of(y) > 64) y = copysign(0x1p64, y);
  Pair power;
  __pair_log(&power, x);
  __pair_multiply(&power, &(Pair){y});
  return __pair_exp(&power, 0);
}

SHARED double pow(double x, double y) {
  if (x == 1 || y == 0) return 1;
  if (isnan(x) || isnan(y)) return NAN;
  bool is_odd = false;
  if (is_negative(x)) {
    if (trunc(y) == y) is_odd = exponent_of(y) <= 52 && ((long long)y & 1);
    else if (__classify(x) > FP_ZERO) return __domain_error();
  }
  const double magnitude = positive_power(fabs(x), y);
  return is_odd ? -magnitude : magnitude;
}

double cbrt(double x) {
  static const Pair third = {1. / 3, 0x1.5555555555555p-56};
  if (__classify(x) <= FP_ZERO) return x;
  Pair power;
  __pair_log(&power, fabs(x));
  __pair_multiply(&power, &third);
  return copysign(__pair_exp(&power, 0), x);
}

/* Scaled, so that the squares stay in range. */
double hypot(double x, double y) {
  if (isinf(x) || isinf(y)) return HUGE_VAL;
  const int gap = exponent_of(x) - exponent_of(y);
  if (gap > 60 || gap < -60) return fabs(x) + fabs(y);
  const int scale = gap > 0 ? exponent_of(x) : exponent_of(y);
  const double left = ldexp(x, -scale), right = ldexp(y, -scale);
  return ldexp(sqrt(left * left + right * right), scale);
}
