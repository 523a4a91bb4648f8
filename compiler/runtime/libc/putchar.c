#include <__xcc.h>
#include <stdio.h>

int putchar(int character) {
  __xcc_putchar(character);
  return (unsigned char)character;
}
