/* The Atari 400, 800, XL and XE. The names are those of Atari's own manuals. */
#ifndef __XCC_ATARI_H
#define __XCC_ATARI_H

#include <__port.h>

/* Variables of the operating system. It copies the colours to the chips in each frame. */
#define RTCLOK __PORT(0x0014) /* the low byte of the count of frames */
#define SAVMSC (*(unsigned char *volatile *)0x0058) /* the screen's memory */
#define VDSLST (*(void (*volatile *)(void))0x0200) /* takes an `interrupt` handler */
#define VVBLKD (*(void (*volatile *)(void))0x0224) /* takes a `vbi` handler */
#define SDMCTL __PORT(0x022F)
#define SDLSTL (*(const void *volatile *)0x0230) /* the display list */
#define STICK0 __PORT(0x0278)
#define STRIG0 __PORT(0x0284)
#define COLOR0 __PORT(0x02C4)
#define COLOR1 __PORT(0x02C5)
#define COLOR2 __PORT(0x02C6)
#define COLOR3 __PORT(0x02C7)
#define COLOR4 __PORT(0x02C8)
#define CRSINH __PORT(0x02F0) /* not 0 hides the cursor */
#define CHBAS __PORT(0x02F4)
#define CH __PORT(0x02FC) /* the latest key, or 255 */

/* GTIA */
#define HPOSP0 __PORT(0xD000)
#define COLPM0 __PORT(0xD012)
#define COLPF0 __PORT(0xD016)
#define COLPF1 __PORT(0xD017)
#define COLPF2 __PORT(0xD018)
#define COLPF3 __PORT(0xD019)
#define COLBK __PORT(0xD01A)
#define GRACTL __PORT(0xD01D)
#define CONSOL __PORT(0xD01F)

/* POKEY */
#define AUDF1 __PORT(0xD200)
#define AUDC1 __PORT(0xD201)
#define AUDCTL __PORT(0xD208)
#define RANDOM __PORT(0xD20A)

/* PIA and ANTIC */
#define PORTA __PORT(0xD300)
#define PMBASE __PORT(0xD407)
#define WSYNC __PORT(0xD40A)
#define VCOUNT __PORT(0xD40B)
#define NMIEN __PORT(0xD40E)

static inline void wait_for_frame(void) {
  const unsigned char frame = RTCLOK;
  while (RTCLOK == frame) {}
}

#endif
