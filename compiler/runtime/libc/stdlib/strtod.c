#include <__scan.h>
#include <stdlib.h>

static void read(const char *text, char **end, void *result, uint8_t size) {
  __input_open(text);
  __input_skip_spaces();
  __input_float(result, size);
  __input_close(end);
}

float strtof(const char *restrict text, char **restrict end) {
  float result;
  read(text, end, &result, sizeof result);
  return result;
}

double strtod(const char *restrict text, char **restrict end) {
  double result;
  read(text, end, &result, sizeof result);
  return result;
}

long double strtold(const char *restrict text, char **restrict end) { return strtod(text, end); }
double atof(const char *text) { return strtod(text, NULL); }
