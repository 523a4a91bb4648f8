/* The entries of programs with code to run around main, or whose main is not `int main(void)`.
 * Linking fits the calls to main. */
#include <__xcc.h>

extern int main();

static void begin(void) {
#ifdef __HAS_CONSTRUCTORS
  __run_constructors();
#endif
}

static int finish(int status) {
#ifdef __HAS_EXIT_HANDLERS
  __run_exit_handlers();
#endif
  return status;
}

int __start(void) {
  begin();
  return finish(main());
}

/* There is no command line to give. */
int __start_with_arguments(void) {
  static char *none[1];
  begin();
  return finish(main(0, none));
}
