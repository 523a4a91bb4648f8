/* The scanf family. */
#include <__format.h>
#include <__scan.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#ifndef __SCAN_LETTERS
#define __SCAN_MARKS UINT64_MAX
#define __SCAN_LETTERS UINT64_MAX
#endif
#define IS(conversion, letter) (FORMATS_HAVE(__SCAN, letter) && (conversion) == (letter))

enum { MATCHED, MISMATCHED, OUT_OF_INPUT };

static const char *cursor;
static va_list next;
static int stored;

/* Of the conversion in hand. */
static bool is_suppressed;
static unsigned width;
static uint8_t size;

static void read_specification(void) {
  is_suppressed = *cursor == '*';
  cursor += is_suppressed;
  for (width = 0; isdigit(*cursor); ++cursor) width = width * 10 + (*cursor - '0');
  size = read_size(&cursor);
}

static void store(const void *value) {
  if (!is_suppressed) __copy_bytes(va_arg(next, char *), value, size);
}

/* The set runs from the [ at `set` to the ] at the cursor. */
static bool is_in_set(const char *set, char character) {
  const bool is_inverted = *++set == '^';
  for (set += is_inverted; set != cursor; ++set) {
    const char first = *set;
    if (set[1] == '-' && set + 2 != cursor) set += 2;
    if (character >= first && character <= *set) return !is_inverted;
  }
  return is_inverted;
}

static void store_character(char *to, size_t index, char character) {
  if (FORMATS_HAVE(__SCAN, 'S') && size == 4) ((wchar_t *)to)[index] = character;
  else to[index] = character;
}

static bool scan_text(char conversion) {
  const char *const set = cursor;
  if (IS(conversion, '[')) {
    cursor += cursor[1] == '^' ? 2 : 1;
    do {
      if (*cursor == 0) return false;
    } while (*++cursor != ']');
  }
  char *const to = is_suppressed ? NULL : va_arg(next, char *);
  size_t length = 0;
  for (int character; (character = __input_peek()) != EOF; ++length) {
    if (IS(conversion, 's') ? isspace(character)
                            : IS(conversion, '[') && !is_in_set(set, character))
      break;
    if (to) store_character(to, length, character);
    __input_take();
  }
  if (IS(conversion, 'c')) return length == width;
  if (to && length != 0) store_character(to, length, 0);
  return length != 0;
}

static uint8_t base_of(char conversion) {
  if (IS(conversion, 'x') || IS(conversion, 'X') || IS(conversion, 'p')) return 16;
  return IS(conversion, 'o') ? 8 : IS(conversion, 'i') ? 0 : 10;
}

static bool scan_number(char conversion) {
  uint64_t value;
  if (FORMATS_HAVE_FLOATS(__SCAN) && is_float_conversion(conversion)) {
    size = size == 2 ? 4 : 8;
    __input_float(&value, size);
  } else {
    __input_integer(&value, size, base_of(conversion), conversion == 'd' || conversion == 'i');
  }
  if (__input.accepted != __input.taken || __input.accepted == 0) return false;
  store(&value);
  return true;
}

static uint8_t match(char expected) {
  const int character = __input_peek();
  if (character != expected) return character == EOF ? OUT_OF_INPUT : MISMATCHED;
  __input_take();
  return MATCHED;
}

static uint8_t convert(char conversion) {
  if (IS(conversion, 'n')) {
    const uint64_t taken = __input.taken;
    store(&taken);
    return MATCHED;
  }
  if (!IS(conversion, 'c') && !IS(conversion, '[')) __input_skip_spaces();
  if (conversion == '%') return match('%');
  if (__input_peek() == EOF) return OUT_OF_INPUT;

  if (IS(conversion, 'c') && width == 0) width = 1;
  if (width != 0) __input.limit = __input.taken + width;
  __input.accepted = 0;
  const bool is_text = IS(conversion, 'c') || IS(conversion, 's') || IS(conversion, '[');
  if (!(is_text ? scan_text(conversion) : scan_number(conversion))) return MISMATCHED;
  __input.limit = -1;
  stored += !is_suppressed;
  return MATCHED;
}

/* Reads the console if there is no text. */
static int scan(const char *text, const char *format, va_list arguments) {
  __input_open(text);
  next = arguments;
  stored = 0;
  uint8_t outcome = MATCHED;
  for (cursor = format; outcome == MATCHED && *cursor; cursor += outcome == MATCHED) {
    if (isspace(*cursor)) {
      __input_skip_spaces();
    } else if (*cursor != '%') {
      outcome = match(*cursor);
    } else {
      ++cursor;
      read_specification();
      outcome = *cursor ? convert(*cursor) : MISMATCHED;
    }
  }
  return outcome == OUT_OF_INPUT && stored == 0 ? EOF : stored;
}

int scanf(const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(scan(NULL, format, arguments));
}
int vscanf(const char *restrict format, va_list arguments) { return scan(NULL, format, arguments); }

int fscanf(UNUSED FILE *restrict stream, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(scan(NULL, format, arguments));
}
int vfscanf(UNUSED FILE *restrict stream, const char *restrict format, va_list arguments) {
  return scan(NULL, format, arguments);
}

int sscanf(const char *restrict text, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(scan(text, format, arguments));
}
int vsscanf(const char *restrict text, const char *restrict format, va_list arguments) {
  return scan(text, format, arguments);
}
