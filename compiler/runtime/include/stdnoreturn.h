#ifndef __XCC_STDNORETURN_H
#define __XCC_STDNORETURN_H

#define noreturn _Noreturn

#endif
