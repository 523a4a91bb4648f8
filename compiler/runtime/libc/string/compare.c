#include <ctype.h>
#include <string.h>

int strcmp(const char *left, const char *right) {
  while (*left && *left == *right) ++left, ++right;
  return *left - *right;
}

int strncmp(const char *left, const char *right, size_t limit) {
  for (; limit != 0; --limit, ++left, ++right) {
    if (*left != *right || *left == 0) return *left - *right;
  }
  return 0;
}

int strcoll(const char *left, const char *right) { return strcmp(left, right); }

int strncasecmp(const char *left, const char *right, size_t limit) {
  for (; limit != 0; --limit, ++left, ++right) {
    const int difference = tolower(*left) - tolower(*right);
    if (difference != 0 || *left == 0) return difference;
  }
  return 0;
}

int strcasecmp(const char *left, const char *right) { return strncasecmp(left, right, -1); }
