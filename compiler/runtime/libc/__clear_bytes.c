#include <__xcc.h>

void __clear_bytes(char *to, unsigned size) {
  while (size-- != 0) *to++ = 0;
}
