#ifndef __XCC___XCC_H
#define __XCC___XCC_H

/* What the library's own units share. Linking defines __NEEDS_name for each library name that the
 * program itself refers to, and __NEEDS_UNIT_name for the file that defines it. */

/* Each target supplies these in assembly. */
void __xcc_putchar(unsigned char character);
unsigned __xcc_getchar(void); /* CIO's status in the high byte, and its character in the low */
_Noreturn void __xcc_exit(int status);

/* The compiler calls these for large objects. A program's own memcpy does not replace them. */
void __copy_bytes(char *to, const char *from, unsigned size);
void __clear_bytes(char *to, unsigned size);
void __read_volatile(char *to, const volatile char *from, unsigned size);
void __write_volatile(volatile char *to, const char *from, unsigned size);

/* Of an integer of any size, lowest byte first. */
void __negate_bytes(unsigned char *number, unsigned char size);

enum { SIGNAL_STATUS = 128 }; /* plus its number, as a shell reports it */

void __write_text(const char *text);
int __peek_console(void);
int __read_console(void);
/* What `exit` runs: atexit's handlers, then destructors. */
void __run_exit_handlers(void);
/* Linking writes these, if it defines __HAS_CONSTRUCTORS and __HAS_DESTRUCTORS. */
void __run_constructors(void);
void __run_destructors(void);
#if defined __NEEDS_atexit || defined __HAS_DESTRUCTORS
#define __HAS_EXIT_HANDLERS
#endif

/* Turns the string of bytes at the start of this room into a wide one. */
void __widen(__WCHAR_TYPE__ *text, unsigned length);

#define UNUSED __attribute__((unused))

#endif
