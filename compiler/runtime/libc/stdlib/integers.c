#include <__xcc.h>
#include <inttypes.h>
#include <stdlib.h>

int abs(int value) { return value < 0 ? -value : value; }
long labs(long value) { return value < 0 ? -value : value; }
long long llabs(long long value) { return value < 0 ? -value : value; }
intmax_t imaxabs(intmax_t value) { return llabs(value); }

div_t div(int dividend, int divisor) { return (div_t){dividend / divisor, dividend % divisor}; }
ldiv_t ldiv(long dividend, long divisor) {
  return (ldiv_t){dividend / divisor, dividend % divisor};
}
lldiv_t lldiv(long long dividend, long long divisor) {
  return (lldiv_t){dividend / divisor, dividend % divisor};
}
imaxdiv_t imaxdiv(intmax_t dividend, intmax_t divisor) {
  return (imaxdiv_t){dividend / divisor, dividend % divisor};
}

void __negate_bytes(unsigned char *number, unsigned char size) {
  unsigned char carry = 1;
  for (unsigned char i = 0; i != size; ++i) {
    number[i] = ~number[i] + carry;
    if (number[i] != 0) carry = 0;
  }
}

/* A linear congruential generator with a full period. Its low bits are poor, and are left out. */
static unsigned long state = 1;

void srand(unsigned seed) { state = seed; }

int rand(void) {
  state = state * 1103515245 + 12345;
  return state >> 16 & RAND_MAX;
}
