/* Whole numbers, remainders and square roots. All of this is exact, or correctly rounded. */
#include <__math.h>

SHARED double trunc(double x) {
  const int exponent = exponent_of(x);
  if (exponent >= 52) return x;
  return with_bits(bits_of(x) & UINT64_MAX << (exponent < 0 ? 63 : 52 - exponent));
}

/* The next whole number away from zero, if `is_wanted`. */
static SHARED double stepped(double whole, bool is_wanted) {
  return is_wanted ? whole + copysign(1, whole) : whole;
}

double floor(double x) {
  const double whole = trunc(x);
  return stepped(whole, x < whole);
}

double ceil(double x) {
  const double whole = trunc(x);
  return stepped(whole, x > whole);
}

double round(double x) {
  const double whole = trunc(x);
  return stepped(whole, exponent_of(x - whole) == -1);
}

/* At 2^52 the last bit is worth one, so the addition does the rounding. */
SHARED double rint(double x) {
  return exponent_of(x) >= 52 ? x : copysign(fabs(x) + 0x1p52 - 0x1p52, x);
}

double nearbyint(double x) { return rint(x); }
long lrint(double x) { return rint(x); }
long lround(double x) { return round(x); }
long long llrint(double x) { return rint(x); }
long long llround(double x) { return round(x); }

double modf(double x, double *whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? 0 : x - *whole, x);
}

static uint8_t quotient_bits;

/* Long division, which leaves the quotient's low bits. */
static SHARED double divide(double x, double y) {
  quotient_bits = 0;
  if (isnan(x) || isnan(y)) return NAN;
  if (is_special(x) || y == 0) return __domain_error();
  if (fabs(x) < fabs(y)) return x;
  const int scale = __split(y);
  const uint64_t divisor = __significand;
  for (int steps = __split(x) - scale;; --steps) {
    if (__significand >= divisor) {
      __significand -= divisor;
      quotient_bits |= 1;
    }
    if (steps == 0) return copysign(__join(__significand, scale), x);
    __significand <<= 1;
    quotient_bits <<= 1;
  }
}

double fmod(double x, double y) { return divide(x, y); }

double remquo(double x, double y, int *quotient) {
  double rest = divide(x, y);
  const double beyond = fabs(y) - fabs(rest);
  if (quotient_bits & 1 ? beyond <= fabs(rest) : beyond < fabs(rest)) {
    rest = copysign(beyond, -x);
    ++quotient_bits;
  }
  *quotient = is_negative(x) == is_negative(y) ? quotient_bits : -quotient_bits;
  return rest;
}

double remainder(double x, double y) {
  int quotient;
  return remquo(x, y, &quotient);
}

/* Bit by bit. The root gets one bit to round by, and one that tells whether it is exact. */
SHARED double sqrt(double x) {
  if (x < 0) return __domain_error();
  if (__classify(x) <= FP_ZERO) return x;
  const int scale = __split(x);
  uint64_t rest = __significand << (scale & 1 ? 3 : 2), root = 0;
  for (uint64_t bit = (uint64_t)1 << 54; bit != 0; bit >>= 1, rest <<= 1) {
    const uint64_t trial = root | bit;
    if (rest < trial) continue;
    rest -= trial;
    root = trial + bit;
  }
  return __join(root | (rest != 0), (scale >> 1) - 29);
}
