#ifndef __XCC_SIGNAL_H
#define __XCC_SIGNAL_H

typedef unsigned char sig_atomic_t;

#define SIGINT 2
#define SIGILL 4
#define SIGABRT 6
#define SIGFPE 8
#define SIGSEGV 11
#define SIGTERM 15

#define SIG_DFL ((void (*)(int))0)
#define SIG_IGN ((void (*)(int))1)
#define SIG_ERR ((void (*)(int))-1)

/* Only `raise` and `abort` send signals. */
__typeof__(void (*)(int)) signal(int number, void (*handler)(int));
int raise(int number);

#endif
