/* There is one rounding mode and there are no exception flags, so there is nothing to save. A call
 * succeeds unless it asks for something else. */
#include <__xcc.h>
#include <fenv.h>

int fegetround(void) { return FE_TONEAREST; }
int fesetround(int mode) { return mode != FE_TONEAREST; }

int feclearexcept(int exceptions) { return exceptions != 0; }
int feraiseexcept(int exceptions) { return exceptions != 0; }
int fetestexcept(UNUSED int exceptions) { return 0; }
int fesetexceptflag(UNUSED const fexcept_t *flags, int exceptions) { return exceptions != 0; }
int fegetexceptflag(fexcept_t *flags, int exceptions) {
  *flags = 0;
  return exceptions != 0;
}

int fegetenv(fenv_t *environment) {
  *environment = 0;
  return 0;
}
int feholdexcept(fenv_t *environment) { return fegetenv(environment); }
int fesetenv(UNUSED const fenv_t *environment) { return 0; }
int feupdateenv(UNUSED const fenv_t *environment) { return 0; }
