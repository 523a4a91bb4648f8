/* Turns IRQs off and on. No access to a global moves past any of these. NMIs still come. */
#ifndef __XCC_INTERRUPTS_H
#define __XCC_INTERRUPTS_H

#define disable_interrupts() do { __asm { sei } } while (0)
#define enable_interrupts() do { __asm { cli } } while (0)

/* The program may define this. The stack-overflow trap calls it, with an empty stack. */
void __stack_overflow(void);

#endif
