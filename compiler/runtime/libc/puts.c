#include <__xcc.h>
#include <stdio.h>

int puts(const char *text) {
  while (*text) __xcc_putchar(*text++);
  __xcc_putchar('\n');
  return 0;
}
