/* What a Csmith program needs from its header, small enough for a 6502. The program prints a
   32-bit checksum of its globals. The same text compiles for the AVR. */
#include <limits.h>
#include <stdint.h>

#ifdef __AVR__
#include <avr/io.h>
static void checksum_put(char c) {
  UCSR0B = 1 << TXEN0;
  while (!(UCSR0A & 1 << UDRE0)) {}
  UDR0 = c;
}
/* simavr ends when the processor sleeps with interrupts off. */
#define checksum_done() __asm__ volatile("cli\n sleep")
#else
int putchar(int c);
#define checksum_put(c) putchar(c)
#define checksum_done() (void)0
#endif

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
  checksum_put('=');
  for (digits = 0; digits < 8; digits++, checksum <<= 4)
    checksum_put("0123456789ABCDEF"[checksum >> 28]);
  checksum_put('\n');
  checksum_done();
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
