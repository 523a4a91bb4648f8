/* %f, %e, %g and %a. The double is expanded exactly and then rounded once, with ties to even. No
 * floating arithmetic is used. */
#include <__decimal.h>
#include <__print.h>

#define IS(style, letter) (PRINTS_LETTER(letter) && (style) == (letter))

enum { TOP_EXPONENT = 0x7FF, BIAS = 1023, FRACTION_DIGITS = 13 };

static bool is_upper;
static char sign;

static char in_case(char lower) { return is_upper ? lower - 'a' + 'A' : lower; }

/* The fraction's hexadecimal digits, from 0 for the lowest. */
static uint8_t fraction_digit(const uint8_t *bytes, uint8_t index) {
  return index & 1 ? bytes[index >> 1] >> 4 : bytes[index >> 1] & 15;
}

static void print_word(const uint8_t *bytes) {
  const char *word = "inf";
  for (uint8_t i = 0; i != FRACTION_DIGITS; ++i) {
    if (fraction_digit(bytes, i) != 0) word = "nan";
  }
  __print_flags &= ~ZEROS;
  __print_number_head(3, sign, 0);
  while (*word) __print_character(in_case(*word++));
}

static void expand_in_decimal(const uint8_t *bytes, bool lead, int exponent) {
  __decimal_double(lead);
  for (uint8_t i = FRACTION_DIGITS; i-- != 0;) {
    const uint8_t digit = fraction_digit(bytes, i);
    for (uint8_t bit = 8; bit != 0; bit >>= 1) __decimal_double((digit & bit) != 0);
  }
  if (__decimal.count == 0) {
    __decimal.point = 1;
    return;
  }
  for (exponent -= 4 * FRACTION_DIGITS; exponent > 0 || (exponent & 3) != 0; --exponent)
    __decimal_double(0);
  for (; exponent != 0; exponent += 4) __decimal_divide_by_16();
}

static void expand_in_hex(const uint8_t *bytes, bool lead) {
  __decimal_append(lead);
  for (uint8_t i = FRACTION_DIGITS; i-- != 0;) __decimal_append(fraction_digit(bytes, i));
}

static void drop_trailing_zeros(void) {
  while (__decimal.count != 0 && __decimal.digits[__decimal.count - 1] == 0) --__decimal.count;
}

/* There must be no trailing zeros, and none are left. */
static void round_to(int kept, uint8_t base) {
  if (kept >= __decimal.count) return;
  const bool breaks_tie_upwards = kept + 1 != __decimal.count || (__decimal_digit(kept - 1) & 1);
  bool carry = 2 * __decimal_digit(kept) + breaks_tie_upwards > base;
  __decimal.count = kept < 0 ? 0 : kept;
  while (carry && __decimal.count != 0) {
    carry = ++__decimal.digits[__decimal.count - 1] == base;
    __decimal.count -= carry;
  }
  if (carry) __decimal_prepend(1);
  drop_trailing_zeros();
}

/* Fills a buffer backwards, and gives the length. */
static uint8_t spell_exponent(char *text, char style, int exponent) {
  uint8_t length = 0;
  for (unsigned rest = exponent < 0 ? -exponent : exponent;
       rest != 0 || length < (IS(style, 'a') ? 1 : 2); rest /= 10) {
    text[length++] = rest % 10 + '0';
  }
  text[length++] = exponent < 0 ? '-' : '+';
  text[length++] = in_case(IS(style, 'a') ? 'p' : 'e');
  return length;
}

static void print_digits(char style, int precision, int exponent) {
  const int point = style == 'f' ? __decimal.point : 1;
  const int first = point > 0 ? 0 : point - 1, end = point + precision;
  const bool has_point = precision != 0 || HAS_FLAG(ALTERNATE);
  char suffix[6];
  uint8_t suffix_length = 0;
  if ((PRINTS_LETTER('a') || PRINTS_LETTER('e') || PRINTS_LETTER('g')) && style != 'f') {
    suffix_length = spell_exponent(suffix, style, exponent);
  }
  __print_number_head(end - first + has_point + suffix_length, sign,
                      IS(style, 'a') ? in_case('x') : 0);
  for (int i = first; i != end;) {
    __print_character(digit_character(__decimal_digit(i), is_upper));
    if (++i == point && has_point) __print_character('.');
  }
  while (suffix_length != 0) __print_character(suffix[--suffix_length]);
}

static void print_in_hex(int exponent) {
  drop_trailing_zeros();
  const bool is_zero = __decimal.count == 0;
  const int precision = PRECISION < 0 ? __decimal.count - !is_zero : PRECISION;
  round_to(precision + 1, 16);
  print_digits('a', precision, is_zero ? 0 : exponent);
}

static void print_in_decimal(char style) {
  int precision = PRECISION < 0 ? 6 : PRECISION;
  if (IS(style, 'g') && precision != 0) --precision;
  drop_trailing_zeros();
  round_to(precision + (IS(style, 'f') ? __decimal.point : 1), 10);
  const int exponent = __decimal.point - 1;
  if (IS(style, 'g')) {
    style = exponent >= -4 && exponent <= precision ? 'f' : 'e';
    if (!HAS_FLAG(ALTERNATE)) precision = __decimal.count - 1;
    if (style == 'f') precision -= exponent;
    if (precision < 0) precision = 0;
  }
  print_digits(style, precision, exponent);
}

void __print_float(char conversion, const uint8_t *bytes) {
  const char style = conversion | ('a' - 'A');
  const int field = *(const uint16_t *)(bytes + 6) >> 4 & TOP_EXPONENT;
  const int exponent = field + (field == 0) - BIAS;
  is_upper = conversion != style;
  sign = sign_character(bytes[7] >> 7);
  __decimal_clear();
  if (field == TOP_EXPONENT) {
    print_word(bytes);
  } else if (IS(style, 'a')) {
    expand_in_hex(bytes, field != 0);
    print_in_hex(exponent);
  } else {
    expand_in_decimal(bytes, field != 0, exponent);
    print_in_decimal(style);
  }
}
