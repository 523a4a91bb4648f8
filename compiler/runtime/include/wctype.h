#ifndef __XCC_WCTYPE_H
#define __XCC_WCTYPE_H

#include <wchar.h>

typedef int (*wctype_t)(wint_t);
typedef wint_t (*wctrans_t)(wint_t);

int iswalnum(wint_t character);
int iswalpha(wint_t character);
int iswblank(wint_t character);
int iswcntrl(wint_t character);
int iswdigit(wint_t character);
int iswgraph(wint_t character);
int iswlower(wint_t character);
int iswprint(wint_t character);
int iswpunct(wint_t character);
int iswspace(wint_t character);
int iswupper(wint_t character);
int iswxdigit(wint_t character);
wint_t towlower(wint_t character);
wint_t towupper(wint_t character);
wctype_t wctype(const char *name);
wctrans_t wctrans(const char *name);
int iswctype(wint_t character, wctype_t test);
wint_t towctrans(wint_t character, wctrans_t map);

#endif
