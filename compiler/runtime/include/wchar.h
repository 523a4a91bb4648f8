#ifndef __XCC_WCHAR_H
#define __XCC_WCHAR_H

#include <stddef.h>
#include <stdint.h>

typedef unsigned wint_t;

#define WEOF ((wint_t)-1)

size_t wcslen(const wchar_t *text);
int wcscmp(const wchar_t *left, const wchar_t *right);
wchar_t *wcscpy(wchar_t *restrict to, const wchar_t *restrict from);

#endif
