/* There are no files and no buffers. Programs that mention them still link, and are told so. */
#include <__xcc.h>
#include <errno.h>
#include <stdio.h>

static int fail(int reason) {
  errno = reason;
  return -1;
}

static FILE *no_file(void) {
  errno = ENOENT;
  return NULL;
}

int fflush(UNUSED FILE *stream) { return 0; }
int fclose(UNUSED FILE *stream) { return 0; }
void setbuf(UNUSED FILE *stream, UNUSED char *buffer) {}
int setvbuf(UNUSED FILE *stream, UNUSED char *buffer, UNUSED int mode, UNUSED size_t size) {
  return 0;
}

FILE *fopen(UNUSED const char *name, UNUSED const char *mode) { return no_file(); }
FILE *freopen(UNUSED const char *name, UNUSED const char *mode, UNUSED FILE *stream) {
  return no_file();
}
FILE *tmpfile(void) { return no_file(); }
char *tmpnam(UNUSED char *name) { return NULL; }
int remove(UNUSED const char *name) { return fail(ENOENT); }
int rename(UNUSED const char *from, UNUSED const char *to) { return fail(ENOENT); }

int fseek(UNUSED FILE *stream, UNUSED long offset, UNUSED int origin) { return fail(EBADF); }
long ftell(UNUSED FILE *stream) { return fail(EBADF); }
int fgetpos(UNUSED FILE *stream, UNUSED fpos_t *position) { return fail(EBADF); }
int fsetpos(UNUSED FILE *stream, UNUSED const fpos_t *position) { return fail(EBADF); }
void rewind(FILE *stream) { clearerr(stream); }
