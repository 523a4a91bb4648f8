/* First fit, on a list of free blocks in address order. The heap is an ordinary array, so the
 * optimiser and the proofs need to know nothing of it. */
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct Block {
  size_t size;        /* with this header */
  struct Block *next; /* while it is free; otherwise the caller's bytes start here */
} Block;

enum { HEADER = sizeof(size_t) };

/* The build resizes the array to the RAM that the program leaves, and changes the size to match. */
char __heap[1024];
const size_t __heap_size = sizeof __heap;

static Block *free_blocks;

static Block *block_of(void *memory) { return (Block *)((char *)memory - HEADER); }
static Block *after(Block *block, size_t distance) { return (Block *)((char *)block + distance); }

/* Too large for any block if the sum overflows. */
static size_t block_size_for(size_t size) {
  if (size > SIZE_MAX - HEADER) return SIZE_MAX;
  return size < sizeof(Block) - HEADER ? sizeof(Block) : size + HEADER;
}

/* Puts a free block before `next` in the list, or joins the two if they touch. */
static void link_to(Block *block, Block *next) {
  if (after(block, block->size) == next) {
    block->size += next->size;
    next = next->next;
  }
  block->next = next;
}

static void release(Block *block) {
  Block *previous = NULL, *next = free_blocks;
  for (; next && next < block; next = next->next) previous = next;
  link_to(block, next);
  if (previous) link_to(previous, block);
  else free_blocks = block;
}

/* Cuts off what a block has beyond `size` bytes, if that is enough to make a block. */
static Block *cut(Block *block, size_t size) {
  const size_t spare = block->size - size;
  if (spare < sizeof(Block)) return NULL;
  block->size = size;
  Block *const rest = after(block, size);
  rest->size = spare;
  return rest;
}

static void shorten(Block *block, size_t size) {
  Block *const rest = cut(block, size);
  if (rest) release(rest);
}

void *malloc(size_t size) {
  static _Bool is_ready;
  if (!is_ready) {
    is_ready = 1;
    free_blocks = (Block *)__heap;
    free_blocks->size = __heap_size;
  }
  size = block_size_for(size);
  for (Block **link = &free_blocks, *block; (block = *link) != NULL; link = &block->next) {
    if (block->size < size) continue;
    Block *const next = block->next, *const rest = cut(block, size);
    if (rest) rest->next = next;
    *link = rest ? rest : next;
    return &block->next;
  }
  errno = ENOMEM;
  return NULL;
}

void free(void *memory) {
  if (memory) release(block_of(memory));
}

void *calloc(size_t count, size_t size) {
  const unsigned long total = (unsigned long)count * size;
  void *const memory = malloc(total > SIZE_MAX ? SIZE_MAX : total);
  return memory ? memset(memory, 0, total) : NULL;
}

/* Joins the free block that follows to a block in use, if together they have `size` bytes. */
static void extend(Block *block, size_t size) {
  Block **link = &free_blocks, *const next = after(block, block->size);
  while (*link && *link < next) link = &(*link)->next;
  if (*link != next || block->size + (*link)->size < size) return;
  block->size += (*link)->size;
  *link = (*link)->next;
}

void *realloc(void *memory, size_t size) {
  if (!memory) return malloc(size);
  Block *const block = block_of(memory);
  const size_t needed = block_size_for(size);
  if (block->size < needed) extend(block, needed);
  if (block->size >= needed) {
    shorten(block, needed);
    return memory;
  }
  void *const moved = malloc(size);
  if (!moved) return NULL;
  memcpy(moved, memory, block->size - HEADER);
  release(block);
  return moved;
}

/* Takes enough to cut a block off the front, whatever the address, and frees both ends. */
void *aligned_alloc(size_t alignment, size_t size) {
  if (alignment == 0 || (alignment & (alignment - 1)) != 0) {
    errno = EINVAL;
    return NULL;
  }
  const size_t slack = alignment + 2 * sizeof(Block);
  char *const memory = malloc(size > SIZE_MAX - slack ? SIZE_MAX : size + slack);
  if (!memory) return NULL;
  const size_t skipped = sizeof(Block) + (-((uintptr_t)memory + sizeof(Block)) & (alignment - 1));
  Block *const front = block_of(memory), *const block = after(front, skipped);
  block->size = front->size - skipped;
  front->size = skipped;
  release(front);
  shorten(block, block_size_for(size));
  return &block->next;
}
