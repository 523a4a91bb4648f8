/* What the compiler calls for large objects. */
#include <__xcc.h>

void __copy_bytes(char *to, const char *from, unsigned size) {
  for (; size >= 256; size -= 256, to += 256, from += 256) {
    unsigned char i = 0;
    do to[i] = from[i];
    while (++i != 0);
  }
  for (unsigned char i = 0; i != (unsigned char)size; ++i) to[i] = from[i];
}

void __clear_bytes(char *to, unsigned size) {
  while (size-- != 0) *to++ = 0;
}

void __read_volatile(char *to, const volatile char *from, unsigned size) {
  while (size-- != 0) *to++ = *from++;
}

void __write_volatile(volatile char *to, const char *from, unsigned size) {
  while (size-- != 0) *to++ = *from++;
}
