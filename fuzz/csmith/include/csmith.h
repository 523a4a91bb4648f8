/* What a Csmith program needs from its header, small enough for a 6502. The program prints a
   32-bit checksum of its globals. The same text compiles for the AVR. */
#include <limits.h>
#include <stdint.h>

int putchar(int c);

static uint32_t crc32_context = 1;

static void checksum_add32(uint32_t value) {
  crc32_context = (crc32_context << 7 | crc32_context >> 25) + value;
}

static void checksum_add64(uint64_t value) {
  checksum_add32((uint32_t)value);
  checksum_add32((uint32_t)(value >> 32));
}

static void platform_main_end(uint32_t checksum, int verbose) {
  unsigned char digits;
  (void)verbose;
  putchar('=');
  for (digits = 0; digits < 8; digits++, checksum <<= 4)
    putchar("0123456789ABCDEF"[checksum >> 28]);
  putchar('\n');
}

#define transparent_crc(value, name, verbose) \
  (sizeof((value) + 0) > 4 ? checksum_add64(value) : checksum_add32(value))
#define platform_main_begin() (void)0
#define crc32_gentab() (void)0

/* For safe_math.h, which follows. */
#define STATIC static
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
