#include <string.h>

void *memchr(const void *memory, int byte, size_t size) {
  for (const char *at = memory; size != 0; --size, ++at) {
    if (*at == (char)byte) return (void *)at;
  }
  return NULL;
}
