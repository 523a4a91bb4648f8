/* Both functions find log |gamma| with twice the precision, by Stirling's series. A small argument
 * is first raised, as gamma(x + 1) = x gamma(x), and a negative one is reflected. */
#include <__math.h>

enum { LEAST_FOR_STIRLING = 12, HUGE_EXPONENT = 60 };

static SHARED void negate(Pair *x) { *x = (Pair){-x->high, -x->low}; }

/* Of a positive number. */
static SHARED void take_log(Pair *x) {
  const Pair correction = {x->low / x->high};
  __pair_log(x, x->high);
  __pair_add(x, &correction);
}

static SHARED void subtract_log(Pair *result, Pair *x) {
  take_log(x);
  negate(x);
  __pair_add(result, x);
}

/* (y - 1/2) log y - y + log(2 pi) / 2 + 1/(12 y) - ... */
static void stirling(Pair *result, const Pair *y) {
  static const Pair half_log_of_2_pi = {0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};
  static const double terms[] = {1. / 12,    -1. / 360,       1. / 1260, -1. / 1680,
                                 1. / 1188, -691. / 360360, 1. / 156,  -3617. / 122400};
  Pair other = *y;
  __pair_add(&other, &(Pair){-0.5});
  *result = *y;
  take_log(result);
  __pair_multiply(result, &other);
  other = *y;
  negate(&other);
  __pair_add(result, &other);
  __pair_add(result, &half_log_of_2_pi);
  __pair_add(result, &(Pair){__polynomial(1 / (y->high * y->high), terms, 8, 1) / y->high});
}

/* x is above -1, and not zero. */
static SHARED void raised_log_gamma(Pair *result, double x) {
  Pair y = {x}, product = {1};
  for (;;) {
    __pair_add(&y, &(Pair){1});
    if (y.high >= LEAST_FOR_STIRLING) break;
    __pair_multiply(&product, &y);
  }
  stirling(result, &y);
  subtract_log(result, &product);
  subtract_log(result, &(Pair){fabs(x)});
}

/* gamma(x) gamma(-x) = -pi / (x sin(pi x)) */
static SHARED void log_gamma(Pair *result, double x) {
  if (x > -1) return raised_log_gamma(result, x);
  raised_log_gamma(result, -x);
  negate(result);
  subtract_log(result, &(Pair){fabs(x * sin(M_PI * (x - rint(x)))) * M_1_PI});
}

/* log gamma(2 + x), for the small x at which the sum above would cancel. After the first, the
 * coefficients are (zeta(k) - 1) / k, with alternating signs. */
static double near_two(double x) {
  static const double terms[] = {
      0.42278433509846713, 0.3224670334241132, -0.0673523010531981, 0.020580808427784546,
      -0.007385551028673986, 0.0028905103307415234, -0.001192753911703261, 0.0005096695247430425,
      -0.00022315475845357939, 9.945751278180853e-05};
  return x * __polynomial(x, terms, 10, 1);
}

static bool is_pole(double x) { return x <= 0 && x == rint(x); }

double lgamma(double x) {
  if (is_special(x)) return fabs(x);
  if (is_pole(x)) return __range_error(1);
  if (exponent_of(x - 2) < -5) return near_two(x - 2);
  if (exponent_of(x - 1) < -5) return near_two(x - 1) - log(x);
  if (exponent_of(x) >= HUGE_EXPONENT) {
    const double estimate = x * (log(x) - 1);
    return is_special(estimate) ? __range_error(1) : estimate;
  }
  Pair result;
  log_gamma(&result, x);
  return result.high;
}

double tgamma(double x) {
  if (is_pole(x)) return x == 0 ? __range_error(x) : __domain_error();
  if (exponent_of(x) >= HUGE_EXPONENT) return is_special(x) ? x : __range_error(1);
  Pair power;
  log_gamma(&power, x);
  const double magnitude = __pair_exp(&power, 0);
  return is_negative(x) && ((long long)x & 1) == 0 ? -magnitude : magnitude;
}
