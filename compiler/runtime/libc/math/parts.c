/* The sign, exponent and significand of a double. All of this is exact. */
#include <__math.h>
#include <errno.h>

extern uint64_t __f64_from_scaled(uint64_t value, int scale);

#define SIGN 0x8000000000000000
#define LEAD 0x0010000000000000

enum { FAR_OUT_OF_RANGE = 4000 };

uint64_t __significand;

SHARED int __split(double x) {
  int scale = exponent_of(x) - 52;
  __significand = bits_of(x) & (LEAD - 1);
  if (exponent_of(x) != EXPONENT_OF_ZERO) {
    __significand |= LEAD;
  } else {
    for (++scale; (__significand & LEAD) == 0; --scale) __significand <<= 1;
  }
  return scale;
}

double __join(uint64_t value, int scale) { return with_bits(__f64_from_scaled(value, scale)); }

double __domain_error(void) {
  errno = EDOM;
  return NAN;
}

double __range_error(double x) {
  errno = ERANGE;
  return copysign(HUGE_VAL, x);
}

SHARED int __classify(double x) {
  const bool has_fraction = (bits_of(x) & (LEAD - 1)) != 0;
  if (is_special(x)) return has_fraction ? FP_NAN : FP_INFINITE;
  return exponent_of(x) != EXPONENT_OF_ZERO ? FP_NORMAL : has_fraction ? FP_SUBNORMAL : FP_ZERO;
}

int __has_sign(double x) { return is_negative(x); }
signed char __order(double x, double y) { return x < y ? -1 : x > y ? 1 : x == y ? 0 : 2; }

double fabs(double x) { return with_bits(bits_of(x) & ~SIGN); }
double copysign(double x, double y) {
  return with_bits((bits_of(x) & ~SIGN) | (bits_of(y) & SIGN));
}

double nan(const char *tag) {
  (void)tag;
  return NAN;
}

SHARED double ldexp(double x, int exponent) {
  if (__classify(x) <= FP_ZERO) return x;
  if (exponent > FAR_OUT_OF_RANGE) exponent = FAR_OUT_OF_RANGE;
  if (exponent < -FAR_OUT_OF_RANGE) exponent = -FAR_OUT_OF_RANGE;
  exponent += __split(x);
  const double magnitude = __join(__significand, exponent);
  if (__classify(magnitude) <= FP_ZERO) errno = ERANGE;
  return copysign(magnitude, x);
}

double scalbn(double x, int exponent) { return ldexp(x, exponent); }

double scalbln(double x, long exponent) {
  return ldexp(x, exponent == (int)exponent ? (int)exponent
                  : exponent < 0            ? -FAR_OUT_OF_RANGE
                                            : FAR_OUT_OF_RANGE);
}

SHARED double frexp(double x, int *exponent) {
  *exponent = __classify(x) <= FP_ZERO ? 0 : __split(x) + 53;
  return ldexp(x, -*exponent);
}

int ilogb(double x) {
  if (is_special(x)) return FP_ILOGBNAN;
  return x == 0 ? FP_ILOGB0 : __split(x) + 52;
}

double logb(double x) {
  if (is_special(x)) return fabs(x);
  return x == 0 ? __range_error(-1) : ilogb(x);
}

double nextafter(double x, double y) {
  if (isunordered(x, y)) return NAN;
  if (x == y) return y;
  if (x == 0) return copysign(with_bits(1), y);
  return with_bits(bits_of(x) + ((x < y) == is_negative(x) ? -1 : 1));
}

double nexttoward(double x, long double y) { return nextafter(x, y); }

double fmax(double x, double y) { return x >= y || isnan(y) ? x : y; }
double fmin(double x, double y) { return x <= y || isnan(y) ? x : y; }
double fdim(double x, double y) { return x <= y ? 0 : x - y; }
