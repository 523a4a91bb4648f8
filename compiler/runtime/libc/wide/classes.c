/* In the "C" locale, only ASCII has classes and cases. */
#include <ctype.h>
#include <string.h>
#include <wctype.h>

int iswalnum(wint_t character) { return character < 128 && isalnum(character); }
int iswalpha(wint_t character) { return character < 128 && isalpha(character); }
int iswblank(wint_t character) { return character < 128 && isblank(character); }
int iswcntrl(wint_t character) { return character < 128 && iscntrl(character); }
int iswdigit(wint_t character) { return character < 128 && isdigit(character); }
int iswgraph(wint_t character) { return character < 128 && isgraph(character); }
int iswlower(wint_t character) { return character < 128 && islower(character); }
int iswprint(wint_t character) { return character < 128 && isprint(character); }
int iswpunct(wint_t character) { return character < 128 && ispunct(character); }
int iswspace(wint_t character) { return character < 128 && isspace(character); }
int iswupper(wint_t character) { return character < 128 && isupper(character); }
int iswxdigit(wint_t character) { return character < 128 && isxdigit(character); }

wint_t towlower(wint_t character) { return character + (iswupper(character) ? 'a' - 'A' : 0); }
wint_t towupper(wint_t character) { return character - (iswlower(character) ? 'a' - 'A' : 0); }

wctype_t wctype(const char *name) {
  static const struct {
    char name[7];
    wctype_t test;
  } classes[] = {
      {"alnum", iswalnum}, {"alpha", iswalpha}, {"blank", iswblank}, {"cntrl", iswcntrl},
      {"digit", iswdigit}, {"graph", iswgraph}, {"lower", iswlower}, {"print", iswprint},
      {"punct", iswpunct}, {"space", iswspace}, {"upper", iswupper}, {"xdigit", iswxdigit},
  };
  for (unsigned char i = 0; i != sizeof classes / sizeof *classes; ++i) {
    if (strcmp(name, classes[i].name) == 0) return classes[i].test;
  }
  return NULL;
}

wctrans_t wctrans(const char *name) {
  return strcmp(name, "tolower") == 0 ? towlower : strcmp(name, "toupper") == 0 ? towupper : NULL;
}

int iswctype(wint_t character, wctype_t test) { return test && test(character); }
wint_t towctrans(wint_t character, wctrans_t map) { return map ? map(character) : character; }
