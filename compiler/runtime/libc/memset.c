#include <string.h>

void *memset(void *memory, int byte, size_t size) {
  char *to = memory;
  for (; size >= 256; size -= 256, to += 256) {
    unsigned char i = 0;
    do to[i] = byte;
    while (++i != 0);
  }
  for (unsigned char i = 0; i != (unsigned char)size; ++i) to[i] = byte;
  return memory;
}
