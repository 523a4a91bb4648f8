/* The console's streams. Output is not buffered, and stderr is the same screen as stdout. */
#include <__xcc.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

FILE __streams[3];

void __write_text(const char *text) {
  while (*text) __xcc_putchar(*text++);
}

int putchar(int character) {
  __xcc_putchar(character);
  return (unsigned char)character;
}

int fputc(int character, UNUSED FILE *stream) {
  __xcc_putchar(character);
  return (unsigned char)character;
}

int putc(int character, FILE *stream) { return fputc(character, stream); }

int puts(const char *text) {
  __write_text(text);
  __xcc_putchar('\n');
  return 0;
}

int fputs(const char *restrict text, UNUSED FILE *restrict stream) {
  __write_text(text);
  return 0;
}

size_t fwrite(const void *restrict items, size_t size, size_t count, UNUSED FILE *restrict stream) {
  const char *next = items;
  for (size_t left = size * count; left != 0; --left) __xcc_putchar(*next++);
  return size != 0 ? count : 0;
}

void perror(const char *prefix) {
  if (prefix && *prefix) {
    __write_text(prefix);
    __write_text(": ");
  }
  __write_text(strerror(errno));
  __xcc_putchar('\n');
}

/* Characters to be read again, the next one last: one that scanf looked at, and one from ungetc. */
static char unread[2];
static unsigned char unread_count;

int __read_console(void) {
  enum { FIRST_ERROR = 128, END_OF_FILE = 136, NEWLINE = 0x9B };
  if (unread_count != 0) return unread[--unread_count];
  if (stdin->__is_at_end) return EOF;
  const unsigned answer = __xcc_getchar();
  const unsigned char status = answer >> 8, character = answer;
  if (status < FIRST_ERROR) return character == NEWLINE ? '\n' : character;
  if (status == END_OF_FILE) stdin->__is_at_end = 1;
  else stdin->__has_failed = 1;
  return EOF;
}

static int put_back(int character) {
  if (character == EOF || unread_count == sizeof unread) return EOF;
  stdin->__is_at_end = 0;
  return unread[unread_count++] = character;
}

int __peek_console(void) { return put_back(__read_console()); }

int getchar(void) { return __read_console(); }
int fgetc(FILE *stream) { return stream == stdin ? __read_console() : EOF; }
int getc(FILE *stream) { return fgetc(stream); }
int ungetc(int character, FILE *stream) { return stream == stdin ? put_back(character) : EOF; }

char *fgets(char *restrict line, int size, FILE *restrict stream) {
  if (size <= 0) return NULL;
  char *end = line;
  for (int character = 0; --size != 0 && character != '\n'; *end++ = character) {
    character = fgetc(stream);
    if (character == EOF && end == line) return NULL;
    if (character == EOF) break;
  }
  *end = 0;
  return line;
}

size_t fread(void *restrict items, size_t size, size_t count, FILE *restrict stream) {
  size_t done = 0;
  for (int character; done != size * count && (character = fgetc(stream)) != EOF; ++done) {
    ((char *)items)[done] = character;
  }
  return size != 0 ? done / size : 0;
}

int feof(FILE *stream) { return stream->__is_at_end; }
int ferror(FILE *stream) { return stream->__has_failed; }
void clearerr(FILE *stream) { stream->__is_at_end = stream->__has_failed = 0; }
