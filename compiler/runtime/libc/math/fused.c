/* x * y + z, rounded once. Both terms are held as 128-bit integers, and the lowest bit is set if
 * anything that was not zero fell off the smaller. */
#include <__math.h>

typedef struct {
  uint64_t high, low;
  int scale;
  bool is_negative;
} Term;

static SHARED void halve(Term *term) {
  term->low = term->low >> 1 | (term->low & 1) | term->high << 63;
  term->high >>= 1;
  ++term->scale;
}

static SHARED void add(Term *sum, const Term *term) {
  sum->low += term->low;
  sum->high += term->high + (sum->low < term->low);
}

static SHARED void negate(Term *term) {
  term->low = -term->low;
  term->high = ~term->high + (term->low == 0);
}

/* Its first bit is bit 124. */
static SHARED void set(Term *term, double x) {
  const int scale = __split(x) - 72;
  *term = (Term){__significand << 8, 0, scale, is_negative(x)};
}

/* Exact, as 53 halvings leave 19 zeros below the factor. */
static void multiply(Term *product, double x, double y) {
  Term factor;
  set(&factor, x);
  *product = (Term){.scale = factor.scale + __split(y) - 1, is_negative(x) != is_negative(y)};
  for (uint64_t bits = __significand; bits != 0; bits >>= 1) {
    halve(product);
    if (bits & 1) add(product, &factor);
  }
}

double fma(double x, double y, double z) {
  if (__classify(x) <= FP_ZERO || __classify(y) <= FP_ZERO) return x * y + z;
  if (__classify(z) <= FP_ZERO) return z == 0 ? x * y : z;
  Term sum, addend;
  multiply(&sum, x, y);
  set(&addend, z);
  while (sum.scale != addend.scale) halve(sum.scale < addend.scale ? &sum : &addend);
  if (sum.is_negative != addend.is_negative) negate(&addend);
  add(&sum, &addend);
  if (sum.high >> 63) {
    negate(&sum);
    sum.is_negative = !sum.is_negative;
  }
  while (sum.high != 0) halve(&sum);
  const double magnitude = __join(sum.low, sum.scale);
  return sum.is_negative && sum.low != 0 ? -magnitude : magnitude;
}

/* The product is exact in a double. An inexact sum is made odd, so that rounding it again is safe. */
float fmaf(float x, float y, float z) {
  const double product = (double)x * y, rounded = product + z;
  if (__classify(rounded) <= FP_ZERO) return rounded;
  Pair sum = {product};
  __pair_add(&sum, &(Pair){z});
  if (sum.low == 0 || (bits_of(rounded) & 1)) return rounded;
  return nextafter(rounded, copysign(HUGE_VAL, sum.low));
}
