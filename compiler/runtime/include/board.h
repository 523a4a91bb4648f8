/* The usual devices of a bare board: a 6551 serial port and a 6522 with its ports and timers.
 * Define ACIA_BASE or VIA_BASE first if yours lie elsewhere. */
#ifndef __XCC_BOARD_H
#define __XCC_BOARD_H

#include <__port.h>

#ifndef ACIA_BASE
#define ACIA_BASE 0x5000
#endif
#ifndef VIA_BASE
#define VIA_BASE 0x6000
#endif

#define ACIA_DATA __PORT(ACIA_BASE)
#define ACIA_STATUS __PORT(ACIA_BASE + 1)
#define ACIA_COMMAND __PORT(ACIA_BASE + 2)
#define ACIA_CONTROL __PORT(ACIA_BASE + 3)

#define ACIA_HAS_BYTE 0x08
#define ACIA_CAN_SEND 0x10

#define VIA_PORT_B __PORT(VIA_BASE)
#define VIA_PORT_A __PORT(VIA_BASE + 1)
#define VIA_DIRECTION_B __PORT(VIA_BASE + 2)
#define VIA_DIRECTION_A __PORT(VIA_BASE + 3)
#define VIA_TIMER1_LOW __PORT(VIA_BASE + 4)
#define VIA_TIMER1_HIGH __PORT(VIA_BASE + 5)
#define VIA_TIMER2_LOW __PORT(VIA_BASE + 8)
#define VIA_TIMER2_HIGH __PORT(VIA_BASE + 9)
#define VIA_AUXILIARY_CONTROL __PORT(VIA_BASE + 11)
#define VIA_PERIPHERAL_CONTROL __PORT(VIA_BASE + 12)
#define VIA_INTERRUPT_FLAGS __PORT(VIA_BASE + 13)
#define VIA_INTERRUPT_ENABLE __PORT(VIA_BASE + 14)

/* A program can define these, and all of stdio then goes through them. The second gives -1 at the
 * end of the input. */
void __board_putchar(unsigned char character);
int __board_getchar(void);

#endif
