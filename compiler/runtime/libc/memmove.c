#include <__xcc.h>
#include <string.h>

void *memmove(void *to, const void *from, size_t size) {
  if (to <= from) {
    __copy_bytes(to, from, size); /* which goes upwards */
  } else {
    while (size-- != 0) ((char *)to)[size] = ((const char *)from)[size];
  }
  return to;
}
