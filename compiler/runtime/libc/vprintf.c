#include <__xcc.h>
#include <stdio.h>

int vprintf(const char *format, __builtin_va_list arguments) { return __print(format, arguments); }
