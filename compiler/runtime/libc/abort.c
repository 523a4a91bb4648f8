#include <__xcc.h>
#include <stdlib.h>

/* The status that a shell gives for SIGABRT. */
void abort(void) { __xcc_exit(134); }
