/* Reads each line as each kind of number, and tells where that ended. */
#include <stdlib.h>

#include "bytes.h"

int main(void) {
  static char line[1200];
  char *end;
  while (fgets(line, sizeof line, stdin)) {
    PUT(strtod(line, &end)), PUT(end - line);
    PUT(strtof(line, &end)), PUT(end - line);
    PUT(strtoll(line, &end, 0)), PUT(end - line);
    PUT(strtoull(line, &end, 16)), PUT(end - line);
    putchar('\n');
  }
}
