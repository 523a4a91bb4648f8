/* The system counts in three bytes, highest first, from an interrupt. */
#include <time.h>

#if defined __C64__
#define COUNTER ((volatile unsigned char *)0xA0)
#define COUNTS_FIFTIETHS 0
#elif !defined __NES__ && !defined __ROM__
#define COUNTER ((volatile unsigned char *)0x12)                          /* RTCLOK counts frames */
#define COUNTS_FIFTIETHS ((*(volatile unsigned char *)0xD014 & 0x0E) == 0) /* on a PAL machine */
#endif

clock_t clock(void) {
#ifdef COUNTER
  unsigned long count;
  do {
    count = COUNTER[2];
    count |= (unsigned)COUNTER[1] << 8 | (unsigned long)COUNTER[0] << 16;
  } while ((unsigned char)count != COUNTER[2]);
  return COUNTS_FIFTIETHS ? count + count / 5 : count;
#else
  return -1;
#endif
}
