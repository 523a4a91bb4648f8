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
char *strcpy(char *restrict to, const char *restrict from);
size_t strlen(const char *text);
char *strncat(char *restrict to, const char *restrict from, size_t limit);
int strncmp(const char *left, const char *right, size_t limit);
char *strncpy(char *restrict to, const char *restrict from, size_t size);
char *strrchr(const char *text, int character);
char *strstr(const char *text, const char *part);

#endif
