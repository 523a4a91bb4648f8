/* No guard: each inclusion looks at NDEBUG again. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...)        \
  ((__VA_ARGS__) ? (void)0 \
                 : __assert_failed(__FILE__, __assert_line(__LINE__), __func__, #__VA_ARGS__))
#endif

#define __assert_line(line) __assert_quote(line)
#define __assert_quote(line) #line

#if __STDC_VERSION__ < 202311L && !defined static_assert
#define static_assert _Static_assert
#endif

_Noreturn void __assert_failed(const char *file, const char *line, const char *function,
                               const char *condition);
