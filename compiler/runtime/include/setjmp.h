#ifndef __XCC_SETJMP_H
#define __XCC_SETJMP_H

typedef struct __jump_buffer {
  char *site;
  void *room;
} jmp_buf[1];

/* The address of the literal tells this setjmp, in this run of its function, from all others. */
#define setjmp(buffer) __setjmp(buffer, &(char){0})

int __setjmp(jmp_buf buffer, char *site);
_Noreturn void longjmp(jmp_buf buffer, int value);

#endif
