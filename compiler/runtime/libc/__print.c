#include <__xcc.h>
#include <stdarg.h>

/* The printf family's integer, character and string conversions. A number is worked on as bytes,
 * where it lies among the arguments, so that every size shares one loop and none needs a division. */

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16 };

static const char *cursor;
static va_list next;
static int count;

static unsigned char flags;
static int width;
static int precision; /* negative if none is given */

static unsigned char number[8]; /* lowest byte first */
static unsigned char size;

static void put(char character) {
  __xcc_putchar(character);
  ++count;
}

static void repeat(char character, int times) {
  for (; times > 0; --times) put(character);
}

static void read_flags(void) {
  for (flags = 0;; ++cursor) {
    if (*cursor == '-') flags |= LEFT;
    else if (*cursor == '+') flags |= PLUS;
    else if (*cursor == ' ') flags |= SPACE;
    else if (*cursor == '#') flags |= ALTERNATE;
    else if (*cursor == '0') flags |= ZEROS;
    else return;
  }
}

static int read_amount(void) {
  int amount = 0;
  if (*cursor == '*') {
    ++cursor;
    return va_arg(next, int);
  }
  while (*cursor >= '0' && *cursor <= '9') amount = amount * 10 + (*cursor++ - '0');
  return amount;
}

static void read_size(void) {
  for (size = 2;; ++cursor) {
    if (*cursor == 'h') size = cursor[-1] == 'h' ? 1 : 2;
    else if (*cursor == 'l') size = size == 2 ? 4 : 8;
    else if (*cursor == 'j') size = 8;
    else if (*cursor != 'z' && *cursor != 't') return;
  }
}

static void read_specification(void) {
  read_flags();
  width = read_amount();
  if (width < 0) {
    flags |= LEFT;
    width = -width;
  }
  precision = -1;
  if (*cursor == '.') {
    ++cursor;
    precision = read_amount();
  }
  read_size();
}

/* Writes the padding that comes before `length` characters, and keeps in `width` what follows. */
static void open_field(int length) {
  width -= length;
  if (flags & LEFT) return;
  repeat(' ', width);
  width = 0;
}

static void put_text(const char *text) {
  int length = 0;
  while (length != precision && text[length]) ++length;
  open_field(length);
  while (length-- != 0) put(*text++);
}

static void negate(void) {
  unsigned char carry = 1;
  for (unsigned char i = 0; i != size; ++i) {
    number[i] = ~number[i] + carry;
    if (number[i] != 0) carry = 0;
  }
}

/* Drops the number's leading zero bytes. Gives how many bytes are left. */
static unsigned char trim(void) {
  while (size != 0 && number[(unsigned char)(size - 1)] == 0) --size;
  return size;
}

/* Divides the number, and gives the remainder. */
static unsigned char divide(unsigned char base) {
  unsigned char remainder = 0;
  for (unsigned char i = size; i-- != 0;) {
    unsigned char byte = number[i];
    for (unsigned char bits = 8; bits != 0; --bits) {
      remainder = remainder << 1 | byte >> 7;
      byte <<= 1;
      if (remainder >= base) {
        remainder -= base;
        ++byte;
      }
    }
    number[i] = byte;
  }
  return remainder;
}

/* Takes the argument, and gives the sign to print, if any. */
static char read_number(char conversion) {
  for (unsigned char i = 0; i != size; ++i) number[i] = next[i];
  next += size == 1 ? 2 : size;
  if (conversion != 'd' && conversion != 'i') return 0;
  if (number[(unsigned char)(size - 1)] < 0x80) return flags & PLUS ? '+' : flags & SPACE ? ' ' : 0;
  negate();
  return '-';
}

static void put_number(char conversion, unsigned char base) {
  char digits[22];
  unsigned char length = 0;
  const char sign = read_number(conversion);
  while (trim() != 0) {
    const unsigned char digit = divide(base);
    digits[length++] = digit + (digit < 10 ? '0' : conversion == 'X' ? 'A' - 10 : 'a' - 10);
  }

  const _Bool has_0x = conversion == 'p' || (base == 16 && (flags & ALTERNATE) && length != 0);
  const unsigned char taken = length + (has_0x ? 2 : sign != 0);
  int zeros = (precision < 0 ? 1 : precision) - length;
  if (zeros <= 0) zeros = base == 8 && (flags & ALTERNATE);
  if (precision < 0 && (flags & (ZEROS | LEFT)) == ZEROS && width - taken > zeros) zeros = width - taken;

  open_field(taken + zeros);
  if (sign) put(sign);
  if (has_0x) {
    put('0');
    put(conversion == 'X' ? 'X' : 'x');
  }
  repeat('0', zeros);
  while (length != 0) put(digits[--length]);
}

static void convert(char conversion) {
  unsigned char base = 0;
  if (conversion == 'd' || conversion == 'i' || conversion == 'u') base = 10;
  if (conversion == 'x' || conversion == 'X' || conversion == 'p') base = 16;
  if (conversion == 'o') base = 8;
  if (base != 0) {
    put_number(conversion, base);
  } else if (conversion == 's') {
    put_text(va_arg(next, const char *));
  } else {
    open_field(1);
    put(conversion == 'c' ? va_arg(next, int) : conversion);
  }
  repeat(' ', width);
}

int __print(const char *format, va_list arguments) {
  cursor = format;
  next = arguments;
  count = 0;
  for (; *cursor; ++cursor) {
    if (*cursor != '%') {
      put(*cursor);
      continue;
    }
    ++cursor;
    read_specification();
    if (*cursor == 0) break;
    convert(*cursor);
  }
  return count;
}
