/* Read before every translation unit. */
#define __XCC__ 1
#define __6502__ 1
#define __STDC__ 1
#define __STDC_HOSTED__ 0
#define __STDC_NO_ATOMICS__ 1
#define __STDC_NO_COMPLEX__ 1
#define __STDC_NO_THREADS__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1

/* Fixed, so that builds repeat byte for byte. */
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"

#define __CHAR_BIT__ 8
#define __CHAR_UNSIGNED__ 1
#define __SCHAR_MAX__ 127
#define __SHRT_MAX__ 32767
#define __INT_MAX__ 32767
#define __LONG_MAX__ 2147483647L
#define __LONG_LONG_MAX__ 9223372036854775807LL
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 2
#define __SIZEOF_LONG__ 4
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_POINTER__ 2
#define __SIZE_TYPE__ unsigned int
#define __PTRDIFF_TYPE__ int
#define __WCHAR_TYPE__ unsigned int
#define __INTPTR_TYPE__ int
#define __UINTPTR_TYPE__ unsigned int
#define __INT8_TYPE__ signed char
#define __UINT8_TYPE__ unsigned char
#define __INT_LEAST8_TYPE__ signed char
#define __UINT_LEAST8_TYPE__ unsigned char
#define __INT16_TYPE__ int
#define __UINT16_TYPE__ unsigned int
#define __INT_LEAST16_TYPE__ int
#define __UINT_LEAST16_TYPE__ unsigned int
#define __INT32_TYPE__ long
#define __UINT32_TYPE__ unsigned long
#define __INT_LEAST32_TYPE__ long
#define __UINT_LEAST32_TYPE__ unsigned long
#define __INT64_TYPE__ long long
#define __UINT64_TYPE__ unsigned long long
#define __INT_LEAST64_TYPE__ long long
#define __UINT_LEAST64_TYPE__ unsigned long long
#define __INTMAX_TYPE__ long long
#define __UINTMAX_TYPE__ unsigned long long
#define __SIZE_MAX__ 65535U
#define __PTRDIFF_MAX__ 32767
#define __SIZEOF_SIZE_T__ 2
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __SIZEOF_LONG_DOUBLE__ 8
#define __FLT_MANT_DIG__ 24
#define __FLT_MIN__ 0x1p-126F
#define __FLT_MAX__ 0x1.fffffep127F
#define __DBL_MANT_DIG__ 53
#define __DBL_MIN__ 0x1p-1022
#define __DBL_MAX__ 0x1.fffffffffffffp1023
#define __LDBL_MAX__ 0x1.fffffffffffffp1023L
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__

#define __FUNCTION__ __func__
#define __PRETTY_FUNCTION__ __func__
#define __has_include __has_include
#define __builtin_trap() __builtin_abort()
#define __builtin_prefetch(...) ((void)(__VA_ARGS__))
#define __builtin_assume_aligned(pointer, ...) ((void *)(pointer))
#define __builtin_object_size(pointer, kind) ((kind) & 2 ? 0U : __SIZE_MAX__)
#define __builtin_offsetof(type, member) ((__SIZE_TYPE__) & ((type*)0)->member)
#define __builtin_inf() (1.0 / 0.0)
#define __builtin_inff() (1.0F / 0.0F)
#define __builtin_infl() (1.0L / 0.0L)
#define __builtin_huge_val() __builtin_inf()
#define __builtin_huge_valf() __builtin_inff()
#define __builtin_huge_vall() __builtin_infl()
#define __builtin_nan(payload) (0.0 / 0.0)
#define __builtin_nanf(payload) (0.0F / 0.0F)
#define __builtin_nanl(payload) (0.0L / 0.0L)
#define __builtin_isnan(value) ({ __auto_type __value = (value); __value != __value; })
#define __builtin_isfinite(value) ({ __auto_type __value = (value); __value - __value == 0; })
#define __builtin_isinf(value) ({ __auto_type __value = (value); __value == 1.0F / 0 || __value == -1.0F / 0; })
#define __builtin_signbit(value) ((union { double __value; long long __bits; }){(value)}.__bits < 0)

/* Small operands give an exact result in a long or a long long. */
#define __xcc_overflow(operator, name, a, b, result) ({ \
  __auto_type __a = (a); __auto_type __b = (b); __auto_type __result = (result); \
  __auto_type __wide = __builtin_choose_expr(sizeof __a + sizeof __b <= 4 - (name == '*'), 0L, 0LL); \
  __wide = (__typeof__(__wide))__a operator __b; \
  __typeof__(*__result + 0) __cut = *__result = __wide; \
  (_Bool)(sizeof __a + sizeof __b <= 8 - (name == '*') ? __cut != __wide || (__cut < 0) != (__wide < 0) \
      : __builtin_overflows(name, __a, __a < 0, __b, __b < 0, sizeof *__result, (__typeof__(*__result))-1 < 0)); })
#define __builtin_add_overflow(a, b, result) __xcc_overflow(+, '+', a, b, result)
#define __builtin_sub_overflow(a, b, result) __xcc_overflow(-, '-', a, b, result)
#define __builtin_mul_overflow(a, b, result) __xcc_overflow(*, '*', a, b, result)

/* Variadic arguments lie one after another in a buffer of the caller's. */
#define __builtin_va_list __typeof__(char*)
#define __builtin_va_start(list, last) ((void)((list) = __builtin_va_area))
#define __xcc_passed_size(type) _Generic(*(__typeof__(type)*)0, \
  _Bool: 2, char: 2, signed char: 2, unsigned char: 2, default: sizeof(type))
#define __xcc_next(list, type) \
  (*(__typeof__(type)*)(((list) += __xcc_passed_size(type)) - __xcc_passed_size(type)))
#define __builtin_va_arg(list, type) \
  _Generic(*(__typeof__(type)*)0, float: (float)__xcc_next(list, double), default: __xcc_next(list, type))
#define __builtin_va_copy(to, from) ((void)((to) = (from)))
#define __builtin_va_end(list) ((void)(list))
