/* The entries of programs whose main is not `int main(void)`. Linking fits the calls to it. */
extern int main();

int __start(void) { return main(); }

/* There is no command line to give. */
int __start_with_arguments(void) {
  static char *none[1];
  return main(0, none);
}
