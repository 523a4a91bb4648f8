/* These call the narrow routines with copies, so they fail on a character above 255. */
#include <__format.h>
#include <__xcc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <wchar.h>

#define NARROW(copy, text, failure) \
  char copy[wcslen(text) + 1];      \
  if (wcsrtombs(copy, &(const wchar_t *){text}, sizeof copy, NULL) == SIZE_MAX) return failure

int vwprintf(const wchar_t *restrict format, va_list arguments) {
  NARROW(copy, format, -1);
  return vprintf(copy, arguments);
}
int vfwprintf(UNUSED FILE *restrict stream, const wchar_t *restrict format,
              va_list arguments) {
  return vwprintf(format, arguments);
}
int vswprintf(wchar_t *restrict to, size_t size, const wchar_t *restrict format,
              va_list arguments) {
  NARROW(copy, format, -1);
  const size_t length = vsnprintf((char *)to, size, copy, arguments);
  if (size != 0) __widen(to, length < size ? length : strlen((char *)to));
  return length < size ? (int)length : -1;
}

int wprintf(const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vwprintf(format, arguments));
}
int fwprintf(UNUSED FILE *restrict stream, const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vwprintf(format, arguments));
}
int swprintf(wchar_t *restrict to, size_t size, const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vswprintf(to, size, format, arguments));
}

int vwscanf(const wchar_t *restrict format, va_list arguments) {
  NARROW(copy, format, EOF);
  return vscanf(copy, arguments);
}
int vfwscanf(UNUSED FILE *restrict stream, const wchar_t *restrict format,
             va_list arguments) {
  return vwscanf(format, arguments);
}
int vswscanf(const wchar_t *restrict text, const wchar_t *restrict format,
             va_list arguments) {
  NARROW(input, text, EOF);
  NARROW(copy, format, EOF);
  return vsscanf(input, copy, arguments);
}

int wscanf(const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vwscanf(format, arguments));
}
int fwscanf(UNUSED FILE *restrict stream, const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vwscanf(format, arguments));
}
int swscanf(const wchar_t *restrict text, const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vswscanf(text, format, arguments));
}

size_t wcsftime(wchar_t *restrict to, size_t size, const wchar_t *restrict format,
                const struct tm *restrict date) {
  NARROW(copy, format, 0);
  if (size != 0) *to = 0;
  const size_t length = strftime((char *)to, size, copy, date);
  if (length != 0) __widen(to, length);
  return length;
}
