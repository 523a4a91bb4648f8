/* The Nintendo Entertainment System. */
#ifndef __XCC_NES_H
#define __XCC_NES_H

#include <__port.h>

/* The picture processor */
#define PPU_CTRL __PORT(0x2000)
#define PPU_MASK __PORT(0x2001)
#define PPU_STATUS __PORT(0x2002)
#define OAM_ADDR __PORT(0x2003)
#define OAM_DATA __PORT(0x2004)
#define PPU_SCROLL __PORT(0x2005)
#define PPU_ADDR __PORT(0x2006)
#define PPU_DATA __PORT(0x2007)
#define OAM_DMA __PORT(0x4014)

#define PPU_CTRL_NMI 0x80
#define PPU_MASK_BACKGROUND 0x0A
#define PPU_MASK_SPRITES 0x14

/* In the picture processor's own memory */
#define PPU_NAME_TABLE 0x2000
#define PPU_PALETTE 0x3F00

/* Sound and the pads */
#define APU_STATUS __PORT(0x4015)
#define PAD(n) __PORT(0x4016 + (n))

enum { PAD_RIGHT = 1, PAD_LEFT = 2, PAD_DOWN = 4, PAD_UP = 8 };
enum { PAD_START = 16, PAD_SELECT = 32, PAD_B = 64, PAD_A = 128 };

/* Polling can miss a frame now and then. A game that must not counts them in its NMI handler. */
static inline void wait_for_frame(void) {
  (void)PPU_STATUS;
  while (!(PPU_STATUS & 0x80)) {}
}

/* Says where PPU_DATA reads and writes next. */
static inline void ppu_seek(unsigned address) {
  (void)PPU_STATUS;
  PPU_ADDR = (unsigned char)(address >> 8);
  PPU_ADDR = (unsigned char)address;
}

static inline unsigned char read_pad(unsigned char n) {
  unsigned char buttons = 0;
  PAD(0) = 1;
  PAD(0) = 0;
  for (unsigned char i = 0; i < 8; ++i) buttons = (unsigned char)(buttons << 1 | (PAD(n) & 1));
  return buttons;
}

#endif
