#ifndef __XCC_STRING_H
#define __XCC_STRING_H

#include <stddef.h>

void *memchr(const void *memory, int byte, size_t size);
int memcmp(const void *left, const void *right, size_t size);
void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *memory, int byte, size_t size);

char *strcat(char *restrict to, const char *restrict from);
char *strchr(const char *text, int character);
int strcmp(const char *left, const char *right);
int strcoll(const char *left, const char *right);
char *strcpy(char *restrict to, const char *restrict from);
size_t strcspn(const char *text, const char *set);
char *strerror(int number);
size_t strlen(const char *text);
char *strncat(char *restrict to, const char *restrict from, size_t limit);
int strncmp(const char *left, const char *right, size_t limit);
char *strncpy(char *restrict to, const char *restrict from, size_t size);
char *strpbrk(const char *text, const char *set);
char *strrchr(const char *text, int character);
size_t strspn(const char *text, const char *set);
char *strstr(const char *text, const char *part);
char *strtok(char *restrict text, const char *restrict separators);
size_t strxfrm(char *restrict to, const char *restrict from, size_t size);

/* From C23, POSIX and GNU. */
void *memccpy(void *restrict to, const void *restrict from, int last, size_t size);
void *mempcpy(void *restrict to, const void *restrict from, size_t size);
char *stpcpy(char *restrict to, const char *restrict from);
int strcasecmp(const char *left, const char *right);
char *strdup(const char *text);
int strncasecmp(const char *left, const char *right, size_t limit);
char *strndup(const char *text, size_t limit);
size_t strnlen(const char *text, size_t limit);
char *strtok_r(char *restrict text, const char *restrict separators, char **restrict rest);

#endif
