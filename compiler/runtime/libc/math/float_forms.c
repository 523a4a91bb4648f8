/* The float forms work in double, and round once more. That keeps the exact functions exact. */
#include <math.h>
#include <stdint.h>

float acosf(float x) { return acos(x); }
float asinf(float x) { return asin(x); }
float atanf(float x) { return atan(x); }
float cosf(float x) { return cos(x); }
float sinf(float x) { return sin(x); }
float tanf(float x) { return tan(x); }
float acoshf(float x) { return acosh(x); }
float asinhf(float x) { return asinh(x); }
float atanhf(float x) { return atanh(x); }
float coshf(float x) { return cosh(x); }
float sinhf(float x) { return sinh(x); }
float tanhf(float x) { return tanh(x); }
float expf(float x) { return exp(x); }
float exp2f(float x) { return exp2(x); }
float expm1f(float x) { return expm1(x); }
float logf(float x) { return log(x); }
float log10f(float x) { return log10(x); }
float log1pf(float x) { return log1p(x); }
float log2f(float x) { return log2(x); }
float logbf(float x) { return logb(x); }
float cbrtf(float x) { return cbrt(x); }
float sqrtf(float x) { return sqrt(x); }
float ceilf(float x) { return ceil(x); }
float floorf(float x) { return floor(x); }
float nearbyintf(float x) { return nearbyint(x); }
float rintf(float x) { return rint(x); }
float roundf(float x) { return round(x); }
float truncf(float x) { return trunc(x); }
float erff(float x) { return erf(x); }
float erfcf(float x) { return erfc(x); }
float lgammaf(float x) { return lgamma(x); }
float tgammaf(float x) { return tgamma(x); }
float atan2f(float x, float y) { return atan2(x, y); }
float powf(float x, float y) { return pow(x, y); }
float hypotf(float x, float y) { return hypot(x, y); }
float fmodf(float x, float y) { return fmod(x, y); }
float remainderf(float x, float y) { return remainder(x, y); }
float copysignf(float x, float y) { return copysign(x, y); }
float fdimf(float x, float y) { return fdim(x, y); }
float fmaxf(float x, float y) { return fmax(x, y); }
float fminf(float x, float y) { return fmin(x, y); }
float remquof(float x, float y, int *quotient) { return remquo(x, y, quotient); }
float frexpf(float x, int *exponent) { return frexp(x, exponent); }
float ldexpf(float x, int exponent) { return ldexp(x, exponent); }
float scalbnf(float x, int exponent) { return scalbn(x, exponent); }
float scalblnf(float x, long exponent) { return scalbln(x, exponent); }
float nanf(const char *tag) { return nan(tag); }
int ilogbf(float x) { return ilogb(x); }
long lrintf(float x) { return lrint(x); }
long lroundf(float x) { return lround(x); }
long long llrintf(float x) { return llrint(x); }
long long llroundf(float x) { return llround(x); }

typedef union {
  float value;
  uint32_t bits;
} Float;

float fabsf(float x) { return (Float){.bits = (Float){x}.bits & INT32_MAX}.value; }

float modff(float x, float *whole) {
  double wide;
  const float fraction = modf(x, &wide);
  *whole = wide;
  return fraction;
}

float nextafterf(float x, float y) {
  if (x != x || y != y) return x + y;
  if (x == y) return y;
  if (x == 0) return y > 0 ? 0x1p-149F : -0x1p-149F;
  return (Float){.bits = (Float){x}.bits + ((x < y) == (x > 0) ? 1 : -1)}.value;
}

float nexttowardf(float x, long double y) {
  return nextafterf(x, x < y ? INFINITY : x > y ? -INFINITY : y);
}

int __classify_float(float x) {
  const uint32_t bits = (Float){x}.bits;
  const uint8_t field = bits >> 23;
  const _Bool has_fraction = (bits & 0x7FFFFF) != 0;
  if (field == 0xFF) return has_fraction ? FP_NAN : FP_INFINITE;
  return field != 0 ? FP_NORMAL : has_fraction ? FP_SUBNORMAL : FP_ZERO;
}
