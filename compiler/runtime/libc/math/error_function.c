/* Below 1, erf is its Taylor series. From there on, erfc is Laplace's continued fraction. */
#include <__math.h>

/* From 2^5 upwards, erfc is too small for a double. */
enum { LARGE = 5 };

static SHARED double series(double x) {
  const double square = x * x;
  double sum = 0;
  for (uint8_t n = 17; n != 0; --n) sum = (sum + __inverse_factorials[n] / (2 * n + 1)) * -square;
  return x + x * (0.12837916709551257390 + M_2_SQRTPI * sum);
}

/* e^(-x^2) / sqrt(pi) / (x + (1/2) / (x + (2/2) / (x + ...))) */
static SHARED double fraction(double x) {
  static const Pair log_of_root_pi = {0x1.250d048e7a1bdp-1, 0x1.7abf2ad8d5088p-58};
  if (exponent_of(x) >= LARGE) return isnan(x) ? x : 0;
  double divisor = x;
  for (int k = 16 + 220 / (x * x); k != 0; --k) divisor = x + k * 0.5 / divisor;
  Pair power = {x};
  __pair_multiply(&power, &(Pair){x});
  __pair_add(&power, &log_of_root_pi);
  return __pair_exp(&(Pair){-power.high, -power.low}, 0) / divisor;
}

double erf(double x) { return exponent_of(x) < 0 ? series(x) : copysign(1 - fraction(fabs(x)), x); }

double erfc(double x) {
  if (exponent_of(x) < 0) return 1 - series(x);
  return is_negative(x) ? 2 - fraction(-x) : fraction(x);
}
