/* The printf family. An integer is worked on as bytes, so that every size shares one loop and none
 * needs a division. */
#include <__print.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#if defined __NEEDS_snprintf || defined __NEEDS_vsnprintf || defined __NEEDS_UNIT_wide_formats
#define HAS_LIMIT 1
#else
#define HAS_LIMIT 0
#endif
#if defined __NEEDS_sprintf || defined __NEEDS_vsprintf || HAS_LIMIT
#define PRINTS_TO_STRINGS 1
#else
#define PRINTS_TO_STRINGS 0
#endif
#if defined __NEEDS_printf || defined __NEEDS_fprintf || defined __NEEDS_vprintf || \
    defined __NEEDS_vfprintf || defined __NEEDS_UNIT_wide_formats
#define PRINTS_TO_CONSOLE 1
#else
#define PRINTS_TO_CONSOLE 0
#endif

#define IS(conversion, letter) (PRINTS(letter) && (conversion) == (letter))
#define PRINTS_SIZES \
  (PRINTS('h') || PRINTS('l') || PRINTS('j') || PRINTS('z') || PRINTS('t') || PRINTS('L'))
#define IS_WIDE (PRINTS('S') && size == 4) /* %lc or %ls */
#define SIZE (PRINTS_SIZES ? size : 2)

static bool is_to_string;
static char *string;
static size_t room; /* with the terminator's */
static int count;
static bool has_failed;

static const char *cursor;
static va_list next;

uint8_t __print_flags;
int __print_precision;
static int width; /* once the field is open, the padding that follows it */
static uint8_t size;

static uint8_t number[8]; /* lowest byte first */

void __print_character(char character) {
  ++count;
  if (PRINTS_TO_CONSOLE && !(PRINTS_TO_STRINGS && is_to_string)) {
    __xcc_putchar(character);
  } else if (!HAS_LIMIT || room > 1) {
    if (HAS_LIMIT) --room;
    *string++ = character;
  }
}

static void repeat(char character, int times) {
  for (; times > 0; --times) __print_character(character);
}

static void pad(char character) {
  repeat(character, width);
  width = 0;
}

static void read_flags(void) {
  for (__print_flags = 0;; ++cursor) {
    if (IS(*cursor, '-')) __print_flags |= LEFT;
    else if (IS(*cursor, '+')) __print_flags |= PLUS;
    else if (IS(*cursor, ' ')) __print_flags |= SPACE;
    else if (IS(*cursor, '#')) __print_flags |= ALTERNATE;
    else if (IS(*cursor, '0')) __print_flags |= ZEROS;
    else return;
  }
}

static int read_amount(void) {
  if (IS(*cursor, '*')) {
    ++cursor;
    return va_arg(next, int);
  }
  int amount = 0;
  while (*cursor >= '0' && *cursor <= '9') amount = amount * 10 + (*cursor++ - '0');
  return amount;
}

static void read_specification(void) {
  if (POSSIBLE_FLAGS != 0) read_flags();
  if (PRINTS_WIDTH) width = read_amount();
  if (PRINTS('*') && width < 0) {
    __print_flags |= LEFT;
    width = -width;
  }
  if (PRINTS('.')) __print_precision = *cursor == '.' ? (++cursor, read_amount()) : -1;
  if (PRINTS_SIZES) size = read_size(&cursor);
}

static void open_field(int length) {
  width -= length;
  if (!HAS_FLAG(LEFT)) pad(' ');
}

void __print_number_head(int length, char sign, char x) {
  const bool has_x = (PRINTS('#') || PRINTS('p') || PRINTS_LETTER('a')) && x;
  if (PRINTS_WIDTH) {
    width -= length + (sign != 0) + 2 * has_x;
    if (!HAS_FLAG(LEFT | ZEROS)) pad(' ');
  }
  if (sign) __print_character(sign);
  if (has_x) {
    __print_character('0');
    __print_character(x);
  }
  if (PRINTS_WIDTH && HAS_FLAG(ZEROS) && !HAS_FLAG(LEFT)) pad('0');
}

static void print_text(const char *text) {
  if (!text) text = "(null)";
  if (PRINTS_WIDTH || PRINTS('.')) {
    int length = 0;
    while (length != PRECISION && text[length]) ++length;
    if (PRINTS_WIDTH) open_field(length);
    while (length-- != 0) __print_character(*text++);
  } else {
    while (*text) __print_character(*text++);
  }
}

/* A character above 255 has no byte. */
static void print_wide(const wchar_t *text, int limit) {
  int length = 0;
  for (; length != limit && text[length]; ++length) has_failed |= text[length] > UINT8_MAX;
  if (has_failed) return;
  if (PRINTS_WIDTH) open_field(length);
  while (length-- != 0) __print_character(*text++);
}

/* Divides the number's lowest `used` bytes, and gives the remainder. */
static uint8_t divide(uint8_t used, uint8_t base) {
  uint8_t remainder = 0;
  while (used-- != 0) {
    uint8_t byte = number[used];
    for (uint8_t bits = 8; bits != 0; --bits) {
      remainder = remainder << 1 | byte >> 7;
      byte <<= 1;
      if (remainder >= base) {
        remainder -= base;
        ++byte;
      }
    }
    number[used] = byte;
  }
  return remainder;
}

static uint8_t divide_by_16(uint8_t used) {
  uint8_t remainder = 0;
  while (used-- != 0) {
    const uint8_t byte = number[used];
    number[used] = remainder << 4 | byte >> 4;
    remainder = byte & 15;
  }
  return remainder;
}

/* Takes the argument's magnitude, and gives the sign to print, if any. */
static char read_integer(char conversion) {
  for (uint8_t i = 0; i != SIZE; ++i) number[i] = next[i];
  next += PRINTS('h') && size == 1 ? 2 : SIZE;
  if (!IS(conversion, 'd') && !IS(conversion, 'i')) return 0;
  const bool is_negative = number[(uint8_t)(SIZE - 1)] >= 0x80;
  if (is_negative) __negate_bytes(number, SIZE);
  return sign_character(is_negative);
}

static void print_integer(char conversion) {
  const bool is_hex = IS(conversion, 'x') || IS(conversion, 'X') || IS(conversion, 'p');
  const char sign = read_integer(conversion);
  char digits[PRINTS('b') ? 64 : 23];
  uint8_t length = 0;
  for (uint8_t used = SIZE; used != 0;) {
    if (number[(uint8_t)(used - 1)] == 0) {
      --used;
      continue;
    }
    const uint8_t digit =
        is_hex ? divide_by_16(used)
               : divide(used, IS(conversion, 'o') ? 8 : IS(conversion, 'b') ? 2 : 10);
    digits[length++] = is_hex ? digit_character(digit, IS(conversion, 'X')) : digit + '0';
  }

  const bool has_x =
      IS(conversion, 'p') || ((is_hex || IS(conversion, 'b')) && HAS_FLAG(ALTERNATE) && length != 0);
  if ((length == 0 && PRECISION != 0) || (IS(conversion, 'o') && HAS_FLAG(ALTERNATE))) {
    digits[length++] = '0';
  }
  const int zeros = PRINTS('.') && PRECISION > length ? PRECISION - length : 0;
  if (PRINTS('.') && PRECISION >= 0) __print_flags &= ~ZEROS;
  __print_number_head(length + zeros, sign, !has_x ? 0 : IS(conversion, 'p') ? 'x' : conversion);
  if (PRINTS('.')) repeat('0', zeros);
  while (length != 0) __print_character(digits[--length]);
}

static void store_count(char *to) {
  int rest = count;
  for (uint8_t i = 0; i != SIZE; ++i, rest >>= 8) to[i] = rest;
}

static void convert(char conversion) {
  if (IS(conversion, 'd') || IS(conversion, 'i') || IS(conversion, 'u') || IS(conversion, 'o') ||
      IS(conversion, 'x') || IS(conversion, 'X') || IS(conversion, 'p') || IS(conversion, 'b')) {
    print_integer(conversion);
  } else if (IS_WIDE && IS(conversion, 's')) {
    print_wide(va_arg(next, const wchar_t *), PRECISION);
  } else if (IS_WIDE && IS(conversion, 'c') && *(const wchar_t *)next != 0) {
    print_wide(&va_arg(next, wchar_t), 1);
  } else if (IS(conversion, 's')) {
    print_text(va_arg(next, const char *));
  } else if (IS(conversion, 'n')) {
    store_count(va_arg(next, char *));
  } else if (FORMATS_HAVE_FLOATS(__PRINT) && is_float_conversion(conversion)) {
    __print_float(conversion, (const uint8_t *)&va_arg(next, uint64_t));
  } else {
    if (PRINTS_WIDTH) open_field(1);
    __print_character(IS(conversion, 'c') ? va_arg(next, int) : conversion);
  }
  if (PRINTS_WIDTH) pad(' ');
}

static int print(const char *format, va_list arguments) {
  count = 0;
  if ((__PRINT_MARKS | __PRINT_LETTERS) == 0) {
    while (*format) __print_character(*format++);
    return count;
  }
  next = arguments;
  for (cursor = format; *cursor; ++cursor) {
    if (*cursor != '%') {
      __print_character(*cursor);
      continue;
    }
    ++cursor;
    read_specification();
    if (*cursor == 0) break;
    convert(*cursor);
    if (PRINTS('S') && has_failed) {
      has_failed = false;
      errno = EILSEQ;
      return count = -1;
    }
  }
  return count;
}

static int print_to_string(char *to, size_t limit, const char *format, va_list arguments) {
  is_to_string = true;
  string = to;
  room = limit;
  print(format, arguments);
  if (limit != 0) *string = 0;
  is_to_string = false;
  return count;
}

int printf(const char *restrict format, ...) { RETURN_WITH_ARGUMENTS(print(format, arguments)); }
int vprintf(const char *restrict format, va_list arguments) { return print(format, arguments); }

int fprintf(UNUSED FILE *restrict stream, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(print(format, arguments));
}
int vfprintf(UNUSED FILE *restrict stream, const char *restrict format, va_list arguments) {
  return print(format, arguments);
}

int sprintf(char *restrict to, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(print_to_string(to, SIZE_MAX, format, arguments));
}
int vsprintf(char *restrict to, const char *restrict format, va_list arguments) {
  return print_to_string(to, SIZE_MAX, format, arguments);
}

int snprintf(char *restrict to, size_t limit, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(print_to_string(to, limit, format, arguments));
}
int vsnprintf(char *restrict to, size_t limit, const char *restrict format, va_list arguments) {
  return print_to_string(to, limit, format, arguments);
}
