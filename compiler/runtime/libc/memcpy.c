#include <__xcc.h>
#include <string.h>

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  __copy_bytes(to, from, size);
  return to;
}
