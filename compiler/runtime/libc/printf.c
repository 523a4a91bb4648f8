#include <__xcc.h>
#include <stdarg.h>
#include <stdio.h>

int printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  return __print(format, arguments);
}
