/* Applies one of FUNCTIONS, a list of calls on x and y, by its position there. */
#include <math.h>

#include "bytes.h"

int main(void) {
  unsigned char wanted;
  double x, y;
  while (GET(wanted) && GET(x) && GET(y)) {
    double value = 0;
#define CALL(call) if (wanted-- == 0) value = call;
    FUNCTIONS
    PUT(value);
    putchar('\n');
  }
}
