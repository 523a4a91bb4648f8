/* The Commodore 64. */
#ifndef __XCC_C64_H
#define __XCC_C64_H

#include <__port.h>

/* The KERNAL's variables, and the 40 by 25 characters of the screen. */
#define JIFFIES __PORT(0x00A2) /* the low byte of the count of sixtieths of a second */
#define TEXT_COLOR __PORT(0x0286)
#define CINV (*(void (*volatile *)(void))0x0314) /* takes a `vbi` handler */
#define SCREEN_RAM (&__PORT(0x0400))
#define COLOR_RAM (&__PORT(0xD800))

/* VIC-II */
#define VIC_SPRITE_X(n) __PORT(0xD000 + 2 * (n))
#define VIC_SPRITE_Y(n) __PORT(0xD001 + 2 * (n))
#define VIC_CONTROL1 __PORT(0xD011)
#define VIC_RASTER __PORT(0xD012)
#define VIC_SPRITE_ENABLE __PORT(0xD015)
#define VIC_CONTROL2 __PORT(0xD016)
#define VIC_MEMORY __PORT(0xD018)
#define VIC_BORDER __PORT(0xD020)
#define VIC_BACKGROUND __PORT(0xD021)
#define VIC_SPRITE_COLOR(n) __PORT(0xD027 + (n))

/* SID */
#define SID_FREQUENCY(voice) (*(volatile unsigned *)(0xD400 + 7 * (voice)))
#define SID_CONTROL(voice) __PORT(0xD404 + 7 * (voice))
#define SID_ATTACK_DECAY(voice) __PORT(0xD405 + 7 * (voice))
#define SID_SUSTAIN_RELEASE(voice) __PORT(0xD406 + 7 * (voice))
#define SID_VOLUME __PORT(0xD418)

/* CIA 1. A bit is 0 while its switch is closed. */
#define JOYSTICK2 __PORT(0xDC00)
#define JOYSTICK1 __PORT(0xDC01)

static inline void wait_for_jiffy(void) {
  const unsigned char jiffy = JIFFIES;
  while (JIFFIES == jiffy) {}
}

#endif
