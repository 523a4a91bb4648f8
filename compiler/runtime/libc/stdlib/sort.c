#include <stdlib.h>

typedef int (*Comparison)(const void *, const void *);

static void swap(char *left, char *right, size_t size) {
  while (size-- != 0) {
    const char byte = left[size];
    left[size] = right[size];
    right[size] = byte;
  }
}

/* A heapsort, which needs no stack and has no slow case. Places are offsets in bytes. */
void qsort(void *items, size_t count, size_t size, Comparison compare) {
  char *const heap = items;
  size_t end = count * size, unsifted = count / 2 * size;
  while (end > size) {
    if (unsifted != 0) {
      unsifted -= size;
    } else {
      end -= size;
      swap(heap, heap + end, size);
    }
    for (size_t parent = unsifted; parent + size < end - parent;) {
      size_t child = 2 * parent + size;
      if (child + size < end && compare(heap + child, heap + child + size) < 0) child += size;
      if (compare(heap + parent, heap + child) >= 0) break;
      swap(heap + parent, heap + child, size);
      parent = child;
    }
  }
}

void *bsearch(const void *key, const void *items, size_t count, size_t size, Comparison compare) {
  while (count != 0) {
    char *const middle = (char *)items + count / 2 * size;
    const int order = compare(key, middle);
    if (order == 0) return middle;
    if (order > 0) {
      items = middle + size;
      --count;
    }
    count /= 2;
  }
  return NULL;
}
