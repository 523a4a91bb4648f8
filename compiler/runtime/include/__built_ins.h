#ifndef __XCC___BUILT_INS_H
#define __XCC___BUILT_INS_H

/* What the compiler knows without a declaration. `__builtin_NAME` is `__NAME` or else `NAME`. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int __clz(unsigned int), __clzl(unsigned long), __clzll(unsigned long long);
int __ctz(unsigned int), __ctzl(unsigned long), __ctzll(unsigned long long);
int __popcount(unsigned int), __popcountl(unsigned long), __popcountll(unsigned long long);
int __parity(unsigned int), __parityl(unsigned long), __parityll(unsigned long long);
int __ffs(int), __ffsl(long), __ffsll(long long);
int __clrsb(int), __clrsbl(long), __clrsbll(long long);
unsigned __bswap16(unsigned);
unsigned long __bswap32(unsigned long);
unsigned long long __bswap64(unsigned long long);

/* Whether `a operation b` lies outside an integer type. Each operand is 65 bits, with its sign. */
bool __overflows(char operation, unsigned long long a, bool a_is_negative, unsigned long long b,
                 bool b_is_negative, unsigned char size, bool is_signed);

void *__mark_room(void);
void *__take_room(unsigned long size);
void __release_room(void *mark);

#endif
