#include <string.h>

int strncmp(const char *left, const char *right, size_t limit) {
  for (; limit != 0; --limit, ++left, ++right) {
    if (*left != *right || *left == 0) return *left - *right;
  }
  return 0;
}
