#ifndef __XCC_STDIO_H
#define __XCC_STDIO_H

#include <stddef.h>

#define EOF (-1)
#define BUFSIZ 256
#define FILENAME_MAX 16
#define FOPEN_MAX 8
#define L_tmpnam 16
#define TMP_MAX 25
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

typedef struct __stream { _Bool __is_at_end, __has_failed; } FILE;
typedef long fpos_t;

/* The console's three streams are the only ones. */
extern FILE __streams[3];
#define stdin (&__streams[0])
#define stdout (&__streams[1])
#define stderr (&__streams[2])

int putchar(int character);
int putc(int character, FILE *stream);
int fputc(int character, FILE *stream);
int puts(const char *text);
int fputs(const char *restrict text, FILE *restrict stream);
size_t fwrite(const void *restrict items, size_t size, size_t count, FILE *restrict stream);
void perror(const char *prefix);

int getchar(void);
int getc(FILE *stream);
int fgetc(FILE *stream);
int ungetc(int character, FILE *stream);
char *fgets(char *restrict line, int size, FILE *restrict stream);
size_t fread(void *restrict items, size_t size, size_t count, FILE *restrict stream);

int printf(const char *restrict format, ...);
int fprintf(FILE *restrict stream, const char *restrict format, ...);
int sprintf(char *restrict to, const char *restrict format, ...);
int snprintf(char *restrict to, size_t size, const char *restrict format, ...);
int vprintf(const char *restrict format, __builtin_va_list arguments);
int vfprintf(FILE *restrict stream, const char *restrict format, __builtin_va_list arguments);
int vsprintf(char *restrict to, const char *restrict format, __builtin_va_list arguments);
int vsnprintf(char *restrict to, size_t size, const char *restrict format,
              __builtin_va_list arguments);

int scanf(const char *restrict format, ...);
int fscanf(FILE *restrict stream, const char *restrict format, ...);
int sscanf(const char *restrict text, const char *restrict format, ...);
int vscanf(const char *restrict format, __builtin_va_list arguments);
int vfscanf(FILE *restrict stream, const char *restrict format, __builtin_va_list arguments);
int vsscanf(const char *restrict text, const char *restrict format, __builtin_va_list arguments);

int feof(FILE *stream);
int ferror(FILE *stream);
void clearerr(FILE *stream);
int fflush(FILE *stream);
int fclose(FILE *stream);
void setbuf(FILE *restrict stream, char *restrict buffer);
int setvbuf(FILE *restrict stream, char *restrict buffer, int mode, size_t size);

/* There are no files, so these fail. */
FILE *fopen(const char *restrict name, const char *restrict mode);
FILE *freopen(const char *restrict name, const char *restrict mode, FILE *restrict stream);
FILE *tmpfile(void);
char *tmpnam(char *name);
int remove(const char *name);
int rename(const char *from, const char *to);
int fseek(FILE *stream, long offset, int origin);
long ftell(FILE *stream);
int fgetpos(FILE *restrict stream, fpos_t *restrict position);
int fsetpos(FILE *stream, const fpos_t *position);
void rewind(FILE *stream);

#endif
