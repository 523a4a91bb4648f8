#ifndef __XCC_ERRNO_H
#define __XCC_ERRNO_H

#define ENOENT 2
#define EIO 5
#define EBADF 9
#define ENOMEM 12
#define EINVAL 22
#define EDOM 33
#define ERANGE 34
#define EILSEQ 84

extern int errno;
#define errno errno

#endif
