#ifndef __XCC___MATH_H
#define __XCC___MATH_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* What the units of math.h share. Doubles are passed in memory, so every operation that is written
 * out costs dozens of bytes: these units prefer loops, tables and tests of bits. */
#define SHARED __attribute__((noinline))

typedef union {
  double value;
  uint64_t bits;
} Double;

static inline uint64_t bits_of(double x) { return (Double){x}.bits; }
static inline double with_bits(uint64_t bits) { return (Double){.bits = bits}.value; }
static inline bool is_negative(double x) { return bits_of(x) >> 63; }

/* Of a normal number, which is from 1 to 2 times two to this power. */
enum { EXPONENT_OF_ZERO = -1023, EXPONENT_OF_INFINITY = 1024 };
static inline int exponent_of(double x) {
  return (int)(bits_of(x) >> 52 & 0x7FF) + EXPONENT_OF_ZERO;
}
static inline bool is_special(double x) { return exponent_of(x) == EXPONENT_OF_INFINITY; }

/* A finite number that is not zero has the magnitude __significand * 2^scale, where the former has
 * 53 bits. This gives the scale. */
extern uint64_t __significand;
int __split(double x);
/* value * 2^scale, rounded. */
double __join(uint64_t value, int scale);

/* These set errno. The first gives a NaN, and the second an infinity with the sign of x. */
double __domain_error(void);
double __range_error(double x);

/* The sum of coefficients[i * stride] * x^i for i below `count`. */
double __polynomial(double x, const double *coefficients, uint8_t count, uint8_t stride);
extern const double __inverse_factorials[18];
extern const double __inverse_odd_numbers[14];

/* A number with twice the precision: a sum in which `low` is below the last bit of `high`. */
typedef struct {
  double high, low;
} Pair;

void __pair_add(Pair *sum, const Pair *term);
void __pair_multiply(Pair *product, const Pair *factor);
/* x must be positive and finite. */
void __pair_log(Pair *result, double x);
/* e^x * 2^scale */
double __pair_exp(const Pair *x, int scale);
extern const Pair __pair_log_of_2;

#endif
