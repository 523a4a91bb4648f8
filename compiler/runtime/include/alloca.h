#ifndef __XCC_ALLOCA_H
#define __XCC_ALLOCA_H

#define alloca(size) __builtin_alloca(size)

#endif
