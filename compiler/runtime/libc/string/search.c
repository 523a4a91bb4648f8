#include <string.h>

char *strchr(const char *text, int character) {
  for (; *text != (char)character; ++text) {
    if (*text == 0) return NULL;
  }
  return (char *)text;
}

char *strrchr(const char *text, int character) {
  const char *last = NULL;
  while ((text = strchr(text, character)) != NULL) {
    last = text;
    if (*text++ == 0) break;
  }
  return (char *)last;
}

static _Bool starts_with(const char *text, const char *part) {
  for (; *part; ++text, ++part) {
    if (*text != *part) return 0;
  }
  return 1;
}

char *strstr(const char *text, const char *part) {
  if (*part == 0) return (char *)text;
  while ((text = strchr(text, *part)) != NULL && !starts_with(text, part)) ++text;
  return (char *)text;
}

size_t strspn(const char *text, const char *set) {
  size_t length = 0;
  while (text[length] && strchr(set, text[length])) ++length;
  return length;
}

size_t strcspn(const char *text, const char *set) {
  size_t length = 0;
  while (!strchr(set, text[length])) ++length;
  return length;
}

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

char *strtok_r(char *restrict text, const char *restrict separators, char **restrict rest) {
  if (!text) text = *rest;
  text += strspn(text, separators);
  char *end = text + strcspn(text, separators);
  *rest = *end ? end + 1 : end;
  if (end == text) return NULL;
  *end = 0;
  return text;
}

char *strtok(char *restrict text, const char *restrict separators) {
  static char *rest = "";
  return strtok_r(text, separators, &rest);
}
