#include <__xcc.h>
#include <errno.h>
#include <signal.h>

typedef void (*Handler)(int);

static Handler handlers[SIGTERM + 1];

static _Bool is_signal(int number) { return number > 0 && number <= SIGTERM; }

Handler signal(int number, Handler handler) {
  if (!is_signal(number)) {
    errno = EINVAL;
    return SIG_ERR;
  }
  const Handler previous = handlers[number];
  handlers[number] = handler;
  return previous;
}

int raise(int number) {
  if (!is_signal(number)) return -1;
  const Handler handler = handlers[number];
  if (handler == SIG_DFL) __xcc_exit(SIGNAL_STATUS + number);
  if (handler != SIG_IGN) handler(number);
  return 0;
}
