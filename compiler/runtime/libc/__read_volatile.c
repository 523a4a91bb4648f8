#include <__xcc.h>

void __read_volatile(char *to, const volatile char *from, unsigned size) {
  while (size-- != 0) *to++ = *from++;
}
