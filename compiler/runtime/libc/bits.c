/* The built-in functions on bits. The wider ones work on halves. */
#include <__built_ins.h>

int __clz(unsigned x) {
  unsigned char count = 16;
  for (; x; x >>= 1) --count;
  return count;
}
int __clzl(unsigned long x) { return x >> 16 ? __clz(x >> 16) : 16 + __clz(x); }
int __clzll(unsigned long long x) { return x >> 32 ? __clzl(x >> 32) : 32 + __clzl(x); }

int __ctz(unsigned x) {
  unsigned char count = 16;
  for (; x; x <<= 1) --count;
  return count;
}
int __ctzl(unsigned long x) { return (unsigned)x ? __ctz(x) : 16 + __ctz(x >> 16); }
int __ctzll(unsigned long long x) { return (unsigned long)x ? __ctzl(x) : 32 + __ctzl(x >> 32); }

int __popcount(unsigned x) {
  unsigned char count = 0;
  for (; x; x &= x - 1) ++count;
  return count;
}
int __popcountl(unsigned long x) { return __popcount(x) + __popcount(x >> 16); }
int __popcountll(unsigned long long x) { return __popcountl(x) + __popcountl(x >> 32); }

int __parity(unsigned x) { return __popcount((unsigned char)(x ^ x >> 8)) & 1; }
int __parityl(unsigned long x) { return __parity(x ^ x >> 16); }
int __parityll(unsigned long long x) { return __parityl(x ^ x >> 32); }

int __ffs(int x) { return x ? __ctz(x) + 1 : 0; }
int __ffsl(long x) { return x ? __ctzl(x) + 1 : 0; }
int __ffsll(long long x) { return x ? __ctzll(x) + 1 : 0; }

int __clrsb(int x) { return __clz(x < 0 ? ~x : x) - 1; }
int __clrsbl(long x) { return __clzl(x < 0 ? ~x : x) - 1; }
int __clrsbll(long long x) { return __clzll(x < 0 ? ~x : x) - 1; }

unsigned __bswap16(unsigned x) { return x << 8 | x >> 8; }
unsigned long __bswap32(unsigned long x) {
  return (unsigned long)__bswap16(x) << 16 | __bswap16(x >> 16);
}
unsigned long long __bswap64(unsigned long long x) {
  return (unsigned long long)__bswap32(x) << 32 | __bswap32(x >> 32);
}

bool __overflows(char operation, unsigned long long a, bool a_is_negative, unsigned long long b,
                 bool b_is_negative, unsigned char size, bool is_signed) {
  if (a_is_negative) a = -a;
  if (b_is_negative) b = -b;
  b_is_negative ^= operation == '-';
  unsigned long long magnitude;
  bool is_negative = a_is_negative;
  if (operation == '*') {
    if (a && b > -1ULL / a) return true;
    magnitude = a * b;
    is_negative ^= b_is_negative;
  } else if (a_is_negative == b_is_negative) {
    magnitude = a + b;
    if (magnitude < a) return true;
  } else {
    magnitude = a < b ? b - a : a - b;
    is_negative ^= a < b;
  }
  const unsigned long long top = -1ULL >> (64 - 8 * size + is_signed);
  return magnitude > (!is_negative ? top : is_signed ? top + 1 : 0);
}
