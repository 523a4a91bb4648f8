/* Room for variable-length arrays and alloca: a stack of blocks on the heap. */
#include <__built_ins.h>
#include <__xcc.h>
#include <stdint.h>

enum { STACK_OVERFLOW = 139 };

typedef struct Room {
  struct Room *below;
  char bytes[];
} Room;

static Room *top;

void *__mark_room(void) { return top; }

void *__take_room(unsigned long size) {
  Room *room = size > SIZE_MAX - sizeof(Room) ? NULL : malloc(sizeof(Room) + size);
  if (!room) __xcc_exit(STACK_OVERFLOW);
  room->below = top;
  top = room;
  return room->bytes;
}

void __release_room(void *mark) {
  while (top != mark) {
    Room *room = top;
    top = room->below;
    free(room);
  }
}
