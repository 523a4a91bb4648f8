/* Written with expm1 and log1p, so that nothing cancels near zero. */
#include <__math.h>

/* From 2^5 upwards e^-x is lost beside e^x, and from 2^28 upwards 1 is lost beside x^2. */
enum { LARGE = 5, VERY_LARGE = 28 };

static double half_exp(double x) { return __pair_exp(&(Pair){fabs(x)}, -1); }

double sinh(double x) {
  if (exponent_of(x) >= LARGE) return copysign(half_exp(x), x);
  const double excess = expm1(fabs(x));
  return copysign((excess + excess / (excess + 1)) * 0.5, x);
}

double cosh(double x) {
  const double half = half_exp(x);
  return half + 0.25 / half;
}

double tanh(double x) {
  if (exponent_of(x) >= LARGE) return isnan(x) ? x : copysign(1, x);
  const double excess = expm1(fabs(x + x));
  return copysign(excess / (excess + 2), x);
}

double asinh(double x) {
  const double size = fabs(x);
  if (exponent_of(x) >= VERY_LARGE) return copysign(log(size) + M_LN2, x);
  const double square = x * x;
  return copysign(log1p(size + square / (1 + sqrt(1 + square))), x);
}

double acosh(double x) {
  if (x < 1) return __domain_error();
  if (exponent_of(x) >= VERY_LARGE) return log(x) + M_LN2;
  const double excess = x - 1;
  return log1p(excess + sqrt(excess * (x + 1)));
}

double atanh(double x) {
  const double size = fabs(x);
  if (size > 1) return __domain_error();
  if (size == 1) return __range_error(x);
  return copysign(log1p((size + size) / (1 - size)) * 0.5, x);
}
