/* The entries of programs that call atexit, or whose main is not `int main(void)`. Linking fits the
 * calls to main. */
#include <__xcc.h>

extern int main();

static int finish(int status) {
#ifdef __NEEDS_atexit
  __run_exit_handlers();
#endif
  return status;
}

int __start(void) { return finish(main()); }

/* There is no command line to give. */
int __start_with_arguments(void) {
  static char *none[1];
  return finish(main(0, none));
}
