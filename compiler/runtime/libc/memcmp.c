#include <string.h>

int memcmp(const void *left, const void *right, size_t size) {
  for (const char *a = left, *b = right; size != 0; --size, ++a, ++b) {
    if (*a != *b) return *a - *b;
  }
  return 0;
}
