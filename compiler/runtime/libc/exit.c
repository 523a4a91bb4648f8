#include <__xcc.h>
#include <stdlib.h>

void exit(int status) { __xcc_exit(status); }
