/* longjmp only notes where to go, and returns. Linking follows each call that can reach it with a
 * test of __jump_site, which unwinds to the setjmp. */
#include <__built_ins.h>
#include <setjmp.h>

char *__jump_site;
int __jump_value;

int __setjmp(jmp_buf buffer, char *site) {
  buffer->site = site;
#ifdef __NEEDS___take_room
  buffer->room = __mark_room();
#endif
  return 0;
}

void longjmp(jmp_buf buffer, int value) {
#ifdef __NEEDS___take_room
  __release_room(buffer->room);
#endif
  __jump_site = buffer->site;
  __jump_value = value ? value : 1;
}
