#ifndef __XCC_STDIO_H
#define __XCC_STDIO_H

#include <stddef.h>

#define EOF (-1)

int putchar(int character);
int puts(const char *text);
int printf(const char *format, ...);
int vprintf(const char *format, __builtin_va_list arguments);

#endif
