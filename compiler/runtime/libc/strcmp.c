#include <string.h>

int strcmp(const char *left, const char *right) {
  while (*left && *left == *right) ++left, ++right;
  return *left - *right;
}
