/* Read before every translation unit. */
#define __XCC__ 1
#define __6502__ 1
#define __STDC__ 1
#define __STDC_HOSTED__ 0
#define __STDC_NO_ATOMICS__ 1
#define __STDC_NO_COMPLEX__ 1
#define __STDC_NO_THREADS__ 1
#define __STDC_NO_VLA__ 1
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
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__

#define __FUNCTION__ __func__
#define __builtin_expect(value, likely) ((long)(value))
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

/* Variadic arguments lie one after another in a buffer of the caller's. */
#define __builtin_va_list __typeof__(char*)
#define __builtin_va_start(list, last) ((void)((list) = __builtin_va_area))
#define __builtin_va_arg(list, type) (*(__typeof__(type)*)(((list) += sizeof(type)) - sizeof(type)))
#define __builtin_va_copy(to, from) ((void)((to) = (from)))
#define __builtin_va_end(list) ((void)(list))
