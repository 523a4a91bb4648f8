/* Prints eight bytes by the format that follows them. */
#include "bytes.h"

int main(void) {
  long long bits;
  char format[32];
  while (GET(bits) && fgets(format, sizeof format, stdin)) printf(format, bits);
}
