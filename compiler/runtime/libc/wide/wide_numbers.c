/* Each reads a narrow copy of the first word. */
#include <inttypes.h>
#include <stdlib.h>
#include <wctype.h>

/* With the spaces before it. */
static size_t word_length(const wchar_t *text) {
  size_t length = 0;
  while (iswspace(text[length])) ++length;
  while (iswgraph(text[length])) ++length;
  return length;
}

#define RETURN_NUMBER(call)                        \
  char copy[word_length(text) + 1], *stop;         \
  copy[wcstombs(copy, text, sizeof copy - 1)] = 0; \
  const __auto_type number = call;                 \
  if (end) *end = (wchar_t *)text + (stop - copy); \
  return number

float wcstof(const wchar_t *restrict text, wchar_t **restrict end) {
  RETURN_NUMBER(strtof(copy, &stop));
}
double wcstod(const wchar_t *restrict text, wchar_t **restrict end) {
  RETURN_NUMBER(strtod(copy, &stop));
}
long double wcstold(const wchar_t *restrict text, wchar_t **restrict end) {
  RETURN_NUMBER(strtold(copy, &stop));
}

long wcstol(const wchar_t *restrict text, wchar_t **restrict end, int base) {
  RETURN_NUMBER(strtol(copy, &stop, base));
}
long long wcstoll(const wchar_t *restrict text, wchar_t **restrict end, int base) {
  RETURN_NUMBER(strtoll(copy, &stop, base));
}
unsigned long wcstoul(const wchar_t *restrict text, wchar_t **restrict end, int base) {
  RETURN_NUMBER(strtoul(copy, &stop, base));
}
unsigned long long wcstoull(const wchar_t *restrict text, wchar_t **restrict end, int base) {
  RETURN_NUMBER(strtoull(copy, &stop, base));
}
intmax_t wcstoimax(const wchar_t *restrict text, wchar_t **restrict end, int base) {
  RETURN_NUMBER(strtoimax(copy, &stop, base));
}
uintmax_t wcstoumax(const wchar_t *restrict text, wchar_t **restrict end, int base) {
  RETURN_NUMBER(strtoumax(copy, &stop, base));
}
