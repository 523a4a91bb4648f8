#include <string.h>

char *strchr(const char *text, int character) {
  for (; *text != (char)character; ++text) {
    if (*text == 0) return NULL;
  }
  return (char *)text;
}
