#include <string.h>

char *strrchr(const char *text, int character) {
  const char *last = NULL;
  do {
    if (*text == (char)character) last = text;
  } while (*text++);
  return (char *)last;
}
