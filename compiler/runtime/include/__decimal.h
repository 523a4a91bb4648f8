#ifndef __XCC___DECIMAL_H
#define __XCC___DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

/* A decimal number that is long enough to hold any double, or the point halfway between two,
 * exactly. Scaling it by powers of two is what rounds correctly in printf and in strtod. */
enum { DECIMAL_CAPACITY = 800 };

/* The value is 0.DIGITS times ten to the power of `point`. */
extern struct __decimal {
  int count, point;
  bool is_inexact; /* digits past the capacity, not all zero, were dropped */
  uint8_t digits[DECIMAL_CAPACITY];
} __decimal;

void __decimal_clear(void);
/* Zero outside the stored digits. */
uint8_t __decimal_digit(int index);
void __decimal_append(uint8_t digit);
void __decimal_prepend(uint8_t digit);
/* Multiplies by two, and adds `carry` to the last digit. */
void __decimal_double(uint8_t carry);
void __decimal_divide_by_16(void);

#endif
