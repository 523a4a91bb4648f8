/* The console holds bytes, so a character above 255 cannot be written. Streams have no
 * orientation: narrow and wide calls may be mixed. */
#include <__xcc.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

int fwide(UNUSED FILE *stream, int mode) { return mode; }

wint_t fputwc(wchar_t character, FILE *stream) {
  char byte;
  return wcrtomb(&byte, character, NULL) == 1 ? btowc(fputc(byte, stream)) : WEOF;
}
wint_t putwc(wchar_t character, FILE *stream) { return fputwc(character, stream); }
wint_t putwchar(wchar_t character) { return fputwc(character, stdout); }

int fputws(const wchar_t *restrict text, FILE *restrict stream) {
  while (*text && fputwc(*text, stream) != WEOF) ++text;
  return *text ? EOF : 0;
}

wint_t fgetwc(FILE *stream) { return btowc(fgetc(stream)); }
wint_t getwc(FILE *stream) { return fgetwc(stream); }
wint_t getwchar(void) { return fgetwc(stdin); }
wint_t ungetwc(wint_t character, FILE *stream) { return btowc(ungetc(wctob(character), stream)); }

wchar_t *fgetws(wchar_t *restrict line, int size, FILE *restrict stream) {
  if (!fgets((char *)line, size, stream)) return NULL;
  __widen(line, strlen((char *)line));
  return line;
}

void __widen(wchar_t *text, size_t length) {
  do text[length] = ((char *)text)[length];
  while (length-- != 0);
}
