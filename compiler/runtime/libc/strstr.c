#include <string.h>

char *strstr(const char *text, const char *part) {
  const size_t length = strlen(part);
  for (; strncmp(text, part, length) != 0; ++text) {
    if (*text == 0) return NULL;
  }
  return (char *)text;
}
