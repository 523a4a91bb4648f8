/* Every operation of REAL, on two operands and an integer. */
#include <stdint.h>

#include "bytes.h"

int main(void) {
  REAL x, y;
  uint64_t integer;
  while (GET(x) && GET(y) && GET(integer)) {
    PUT(x + y), PUT(x - y), PUT(x * y), PUT(x / y);
    PUT((x < y) | (x == y) << 1 | (x > y) << 2);
    PUT((REAL)(int32_t)integer), PUT((REAL)(uint32_t)integer);
    PUT((REAL)(int64_t)integer), PUT((REAL)integer);
    PUT((OTHER_REAL)x);
    PUT(x > -0x1p31F && x < 0x1p31F ? (int32_t)x : 0);
    PUT(x > -1 && x < 0x1p32F ? (uint32_t)x : 0);
    PUT(x > -0x1p63F && x < 0x1p63F ? (int64_t)x : 0);
    PUT(x > -1 && x < 0x1p64F ? (uint64_t)x : 0);
    putchar('\n');
  }
}
