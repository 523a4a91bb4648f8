#include <__xcc.h>
#include <assert.h>
#include <stdlib.h>

void __assert_failed(const char *file, const char *line, const char *function,
                     const char *condition) {
  __write_text(file);
  __xcc_putchar(':');
  __write_text(line);
  __write_text(": ");
  __write_text(function);
  __write_text(": assertion failed: ");
  __write_text(condition);
  __xcc_putchar('\n');
  abort();
}
