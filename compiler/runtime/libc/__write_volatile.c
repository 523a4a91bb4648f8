#include <__xcc.h>

void __write_volatile(volatile char *to, const char *from, unsigned size) {
  while (size-- != 0) *to++ = *from++;
}
