/* The entry of a program whose main does not give an int. Linking fits the call to it. */
int main(void);

int __start(void) { return main(); }
