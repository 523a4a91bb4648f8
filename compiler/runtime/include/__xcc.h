#ifndef __XCC___XCC_H
#define __XCC___XCC_H

/* What the library's own units share. */

/* Each target supplies these in assembly. */
void __xcc_putchar(unsigned char character);
_Noreturn void __xcc_exit(int status);

/* The compiler calls these for large objects. A program's own memcpy does not replace them. */
void __copy_bytes(char *to, const char *from, unsigned size);
void __clear_bytes(char *to, unsigned size);
void __read_volatile(char *to, const volatile char *from, unsigned size);
void __write_volatile(volatile char *to, const char *from, unsigned size);

int __print(const char *format, __builtin_va_list arguments);

#endif
