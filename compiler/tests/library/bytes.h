/* Numbers travel in hexadecimal, each with all its digits and then one other character. */
#include <stdio.h>

/* Gives 0 at the end of the input. */
static __attribute__((noinline)) int get_bytes(void* number, unsigned char size) {
  for (unsigned char digits = 2 * size, byte = 0; digits-- != 0;) {
    const char character = getchar();
    byte = byte << 4 | ((character + (character >= 'a' ? 9 : 0)) & 15);
    ((unsigned char*)number)[digits / 2] = byte;
  }
  return getchar() != EOF;
}

static __attribute__((noinline)) void put_bytes(const void* number, unsigned char size) {
  while (size-- != 0) {
    const unsigned char byte = ((const unsigned char*)number)[size];
    putchar("0123456789abcdef"[byte >> 4]);
    putchar("0123456789abcdef"[byte & 15]);
  }
  putchar(' ');
}

#define GET(object) get_bytes(&(object), sizeof(object))
#define PUT(value)                            \
  ({                                          \
    const __typeof__(value) result = (value); \
    put_bytes(&result, sizeof result);        \
  })
