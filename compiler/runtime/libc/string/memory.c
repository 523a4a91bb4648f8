#include <__xcc.h>
#include <string.h>

void *memchr(const void *memory, int byte, size_t size) {
  for (const char *at = memory; size != 0; --size, ++at) {
    if (*at == (char)byte) return (void *)at;
  }
  return NULL;
}

int memcmp(const void *left, const void *right, size_t size) {
  for (const char *a = left, *b = right; size != 0; --size, ++a, ++b) {
    if (*a != *b) return *a - *b;
  }
  return 0;
}

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  __copy_bytes(to, from, size);
  return to;
}

void *mempcpy(void *restrict to, const void *restrict from, size_t size) {
  __copy_bytes(to, from, size);
  return (char *)to + size;
}

void *memmove(void *to, const void *from, size_t size) {
  if (to <= from) {
    __copy_bytes(to, from, size); /* which goes upwards */
    return to;
  }
  char *page = (char *)to + (size & 0xFF00);
  const char *source = (const char *)from + (size & 0xFF00);
  for (unsigned char i = size; i != 0; page[i] = source[i]) --i;
  while (page != to) {
    page -= 256, source -= 256;
    unsigned char i = 0;
    do --i, page[i] = source[i];
    while (i != 0);
  }
  return to;
}

void *memset(void *memory, int byte, size_t size) {
  char *to = memory;
  for (; size >= 256; size -= 256, to += 256) {
    unsigned char i = 0;
    do to[i] = byte;
    while (++i != 0);
  }
  for (unsigned char i = 0; i != (unsigned char)size; ++i) to[i] = byte;
  return memory;
}

void *memccpy(void *restrict to, const void *restrict from, int last, size_t size) {
  const char *next = from;
  for (char *at = to; size != 0; --size) {
    if ((*at++ = *next++) == (char)last) return at;
  }
  return NULL;
}
