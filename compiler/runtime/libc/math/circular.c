#include <__math.h>

/* The bytes of 2/pi after the point: enough for the largest double. */
static const uint8_t two_over_pi[] = {
    0xA2, 0xF9, 0x83, 0x6E, 0x4E, 0x44, 0x15, 0x29, 0xFC, 0x27, 0x57, 0xD1, 0xF5, 0x34, 0xDD,
    0xC0, 0xDB, 0x62, 0x95, 0x99, 0x3C, 0x43, 0x90, 0x41, 0xFE, 0x51, 0x63, 0xAB, 0xDE, 0xBB,
    0xC5, 0x61, 0xB7, 0x24, 0x6E, 0x3A, 0x42, 0x4D, 0xD2, 0xE0, 0x06, 0x49, 0x2E, 0xEA, 0x09,
    0xD1, 0x92, 0x1C, 0xFE, 0x1D, 0xEB, 0x1C, 0xB1, 0x29, 0xA7, 0x3E, 0xE8, 0x82, 0x35, 0xF5,
    0x2E, 0xBB, 0x44, 0x84, 0xE9, 0x9C, 0x70, 0x26, 0xB4, 0x5F, 0x7E, 0x41, 0x39, 0x91, 0xD6,
    0x39, 0x83, 0x53, 0x39, 0xF4, 0x9C, 0x84, 0x5F, 0x8B, 0xBD, 0xF9, 0x28, 0x3B, 0x1F, 0xF8,
    0x97, 0xFF, 0xDE, 0x05, 0x98, 0x0F, 0xEF, 0x2F, 0x11, 0x8B, 0x5A, 0x0A, 0x6D, 0x1F, 0x6D,
    0x36, 0x7E, 0xCF, 0x27, 0xCB, 0x09, 0xB7, 0x4F, 0x46, 0x3F, 0x66, 0x9E, 0x5F, 0xEA, 0x2D,
    0x75, 0x27, 0xBA, 0xC7, 0xEB, 0xE5, 0xF1, 0x7B, 0x3D, 0x07, 0x39, 0xF7, 0x8A, 0x52, 0x92,
    0xEA, 0x6B, 0xFB, 0x5F, 0xB1, 0x1F, 0x8D, 0x5D, 0x08, 0x56, 0x03,
};

/* A whole byte, then the fraction. No double is within 2^-62 quarter turns of a multiple of one. */
enum { COLUMNS = 19 };
static uint8_t turns[COLUMNS];

/* Long multiplication of |x| by 2/pi, of just the columns that lie near the point. */
static void count_quarter_turns(double x) {
  const int scale = __split(x);
  __significand <<= scale & 7;
  const uint8_t *const factor = (const uint8_t *)&__significand;
  uint32_t sum = 0;
  for (uint8_t column = COLUMNS; column-- != 0; sum >>= 8) {
    int place = (scale >> 3) + column - 1;
    for (uint8_t i = 0; i != sizeof __significand; ++i, ++place) {
      if (place >= 0) sum += (uint16_t)((uint16_t)factor[i] * two_over_pi[place]);
    }
    turns[column] = sum;
  }
}

/* Takes from x the nearest number of quarter turns, and gives that number's low bits. */
static SHARED uint8_t reduce(double *x) {
  if (fabs(*x) <= M_PI_4) return 0;
  if (is_special(*x)) {
    if (isinf(*x)) *x = __domain_error();
    return 0;
  }
  count_quarter_turns(*x);
  const uint8_t complement = turns[1] >= 0x80 ? 0xFF : 0;
  uint64_t fraction = 0;
  uint8_t taken = 0;
  while (fraction >> 56 == 0) fraction = fraction << 8 | (uint8_t)(turns[++taken] ^ complement);
  const bool was_negative = is_negative(*x);
  const double rest = __join(fraction, -8 * taken) * M_PI_2;
  *x = was_negative == (complement != 0) ? rest : -rest;
  const uint8_t quarters = turns[0] - complement;
  return was_negative ? -quarters : quarters;
}

/* Of x plus so many quarter turns, where x is at most an eighth of a turn. */
static SHARED double sine(double x, uint8_t quarters) {
  const bool is_cosine = quarters & 1;
  const double square = -(x * x), first = is_cosine ? 1 : x;
  const double rest = square * __polynomial(square, __inverse_factorials + 3 - is_cosine, 8, 2);
  const double sum = copysign(first + first * rest, first);
  return quarters & 2 ? -sum : sum;
}

double sin(double x) {
  const uint8_t quarters = reduce(&x);
  return sine(x, quarters);
}

double cos(double x) {
  const uint8_t quarters = reduce(&x);
  return sine(x, quarters + 1);
}

double tan(double x) {
  const uint8_t quarters = reduce(&x);
  return sine(x, quarters) / sine(x, quarters + 1);
}

/* For x from 0 to 1. The series is for the angle from a known one, atan(k/4), that is not above. */
static double small_angle(double x) {
  static const double known[] = {0, 0x1.f5b75f92c80ddp-3, 0x1.dac670561bb4fp-2,
                                 0x1.4978fa3269ee1p-1, M_PI_4};
  const uint8_t k = x * 4;
  const double base = k * 0.25, tangent = (x - base) / (1 + x * base),
               square = -(tangent * tangent);
  return known[k] +
         (tangent + tangent * square * __polynomial(square, __inverse_odd_numbers + 1, 13, 1));
}

SHARED double atan2(double y, double x) {
  if (isnan(x) || isnan(y)) return NAN;
  const double rise = fabs(y), run = fabs(x);
  const bool is_steep = rise > run;
  double angle =
      rise == run ? (run == 0 ? 0 : M_PI_4) : small_angle(is_steep ? run / rise : rise / run);
  if (is_steep != is_negative(x)) angle = -angle;
  if (is_steep || is_negative(x)) angle += is_steep ? M_PI_2 : M_PI;
  return copysign(angle, y);
}

static SHARED double other_side(double x) { return sqrt((1 - x) * (1 + x)); }

double atan(double x) { return atan2(x, 1); }
double asin(double x) { return atan2(x, other_side(x)); }
double acos(double x) { return atan2(other_side(x), x); }
