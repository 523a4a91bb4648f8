#ifndef __XCC_FENV_H
#define __XCC_FENV_H

/* C lets a library leave out the macro of each exception and rounding mode that it lacks. */
#define FE_ALL_EXCEPT 0
#define FE_TONEAREST 0
#define FE_DFL_ENV ((const fenv_t *)0)

typedef unsigned char fenv_t, fexcept_t;

int fegetround(void);
int fesetround(int mode);
int feclearexcept(int exceptions);
int feraiseexcept(int exceptions);
int fetestexcept(int exceptions);
int fesetexceptflag(const fexcept_t *flags, int exceptions);
int fegetexceptflag(fexcept_t *flags, int exceptions);
int fegetenv(fenv_t *environment);
int feholdexcept(fenv_t *environment);
int fesetenv(const fenv_t *environment);
int feupdateenv(const fenv_t *environment);

#endif
