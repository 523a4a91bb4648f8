/* The entry of a program whose main takes arguments. There is no command line to give it. */
int main(int count, char **arguments);

int __start(void) {
  static char *none[1];
  return main(0, none);
}
