#include <__xcc.h>
#include <signal.h>
#include <stdlib.h>

enum { CAPACITY = 32 };

typedef struct {
  void (*handlers[CAPACITY])(void);
  unsigned char count;
} Stack;

static Stack on_exit, on_quick_exit;

static int push(Stack *stack, void (*handler)(void)) {
  if (stack->count == CAPACITY) return -1;
  stack->handlers[stack->count++] = handler;
  return 0;
}

static void run(Stack *stack) {
  while (stack->count != 0) stack->handlers[--stack->count]();
}

int atexit(void (*handler)(void)) { return push(&on_exit, handler); }
int at_quick_exit(void (*handler)(void)) { return push(&on_quick_exit, handler); }

void __run_exit_handlers(void) {
#ifdef __NEEDS_atexit
  run(&on_exit);
#endif
#ifdef __HAS_DESTRUCTORS
  static _Bool have_begun; /* a destructor may call exit */
  if (have_begun) return;
  have_begun = 1;
  __run_destructors();
#endif
}

void exit(int status) {
#ifdef __HAS_EXIT_HANDLERS
  __run_exit_handlers();
#endif
  __xcc_exit(status);
}

void quick_exit(int status) {
  run(&on_quick_exit);
  __xcc_exit(status);
}

void _Exit(int status) { __xcc_exit(status); }

void abort(void) {
#ifdef __NEEDS_signal
  raise(SIGABRT);
#endif
  __xcc_exit(SIGNAL_STATUS + SIGABRT);
}

/* There is no environment, and no shell. */
char *getenv(UNUSED const char *name) { return NULL; }
int system(const char *command) { return command ? -1 : 0; }
