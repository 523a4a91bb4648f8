#ifndef __XCC_WCHAR_H
#define __XCC_WCHAR_H

#include <stddef.h>
#include <stdint.h>

typedef unsigned wint_t;
typedef struct { char __unused; } mbstate_t;
struct __stream;
struct tm;

#define WEOF ((wint_t)-1)

size_t wcslen(const wchar_t *text);
int wcsncmp(const wchar_t *left, const wchar_t *right, size_t limit);
int wcscmp(const wchar_t *left, const wchar_t *right);
int wcscoll(const wchar_t *left, const wchar_t *right);
wchar_t *wcscpy(wchar_t *restrict to, const wchar_t *restrict from);
wchar_t *wcsncpy(wchar_t *restrict to, const wchar_t *restrict from, size_t size);
wchar_t *wcsncat(wchar_t *restrict to, const wchar_t *restrict from, size_t limit);
wchar_t *wcscat(wchar_t *restrict to, const wchar_t *restrict from);
size_t wcsxfrm(wchar_t *restrict to, const wchar_t *restrict from, size_t size);
wchar_t *wcschr(const wchar_t *text, wchar_t character);
wchar_t *wcsrchr(const wchar_t *text, wchar_t character);
wchar_t *wcsstr(const wchar_t *text, const wchar_t *part);
size_t wcsspn(const wchar_t *text, const wchar_t *set);
size_t wcscspn(const wchar_t *text, const wchar_t *set);
wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set);
wchar_t *wcstok(wchar_t *restrict text, const wchar_t *restrict set, wchar_t **restrict rest);
int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count);
wchar_t *wmemchr(const wchar_t *text, wchar_t character, size_t count);
wchar_t *wmemcpy(wchar_t *restrict to, const wchar_t *restrict from, size_t count);
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count);
wchar_t *wmemset(wchar_t *to, wchar_t character, size_t count);

wint_t btowc(int byte);
int wctob(wint_t character);
int mbsinit(const mbstate_t *state);
size_t mbrtowc(wchar_t *restrict to, const char *restrict from, size_t size,
               mbstate_t *state);
size_t mbrlen(const char *restrict text, size_t size, mbstate_t *state);
size_t wcrtomb(char *restrict to, wchar_t character, mbstate_t *state);
size_t mbsrtowcs(wchar_t *restrict to, const char **restrict from, size_t size,
                 mbstate_t *state);
size_t wcsrtombs(char *restrict to, const wchar_t **restrict from, size_t size, mbstate_t *state);

float wcstof(const wchar_t *restrict text, wchar_t **restrict end);
double wcstod(const wchar_t *restrict text, wchar_t **restrict end);
long double wcstold(const wchar_t *restrict text, wchar_t **restrict end);
long wcstol(const wchar_t *restrict text, wchar_t **restrict end, int base);
long long wcstoll(const wchar_t *restrict text, wchar_t **restrict end, int base);
unsigned long wcstoul(const wchar_t *restrict text, wchar_t **restrict end, int base);
unsigned long long wcstoull(const wchar_t *restrict text, wchar_t **restrict end, int base);

int fwide(struct __stream *stream, int mode);
wint_t fputwc(wchar_t character, struct __stream *stream);
wint_t putwc(wchar_t character, struct __stream *stream);
wint_t putwchar(wchar_t character);
int fputws(const wchar_t *restrict text, struct __stream *restrict stream);
wint_t fgetwc(struct __stream *stream);
wint_t getwc(struct __stream *stream);
wint_t getwchar(void);
wint_t ungetwc(wint_t character, struct __stream *stream);
wchar_t *fgetws(wchar_t *restrict line, int size, struct __stream *restrict stream);

int vwprintf(const wchar_t *restrict format, __builtin_va_list arguments);
int vfwprintf(struct __stream *restrict stream, const wchar_t *restrict format,
              __builtin_va_list arguments);
int vswprintf(wchar_t *restrict to, size_t size, const wchar_t *restrict format,
              __builtin_va_list arguments);
int wprintf(const wchar_t *restrict format, ...);
int fwprintf(struct __stream *restrict stream, const wchar_t *restrict format, ...);
int swprintf(wchar_t *restrict to, size_t size, const wchar_t *restrict format, ...);
int vwscanf(const wchar_t *restrict format, __builtin_va_list arguments);
int vfwscanf(struct __stream *restrict stream, const wchar_t *restrict format,
             __builtin_va_list arguments);
int vswscanf(const wchar_t *restrict text, const wchar_t *restrict format,
             __builtin_va_list arguments);
int wscanf(const wchar_t *restrict format, ...);
int fwscanf(struct __stream *restrict stream, const wchar_t *restrict format, ...);
int swscanf(const wchar_t *restrict text, const wchar_t *restrict format, ...);
size_t wcsftime(wchar_t *restrict to, size_t size, const wchar_t *restrict format,
                const struct tm *restrict date);

#endif
