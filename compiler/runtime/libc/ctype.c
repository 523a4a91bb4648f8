/* ASCII. Only the low byte is looked at: EOF's is in no class. */
#include <ctype.h>

#define IS_IN(character, first, last) ((unsigned char)((character) - (first)) <= (last) - (first))

enum { LOWER_CASE = 'a' - 'A' };

int isascii(int character) { return (unsigned)character < 128; }
int isdigit(int character) { return IS_IN(character, '0', '9'); }
int islower(int character) { return IS_IN(character, 'a', 'z'); }
int isupper(int character) { return IS_IN(character, 'A', 'Z'); }
int isgraph(int character) { return IS_IN(character, '!', '~'); }
int isprint(int character) { return IS_IN(character, ' ', '~'); }
int isalpha(int character) { return islower(character | LOWER_CASE); }
int isalnum(int character) { return isalpha(character) || isdigit(character); }
int isxdigit(int character) {
  return isdigit(character) || IS_IN(character | LOWER_CASE, 'a', 'f');
}
int ispunct(int character) { return isgraph(character) && !isalnum(character); }
int isblank(int character) { return (char)character == ' ' || (char)character == '\t'; }
int isspace(int character) { return (char)character == ' ' || IS_IN(character, '\t', '\r'); }
int iscntrl(int character) { return (char)character < ' ' || (char)character == 127; }

int tolower(int character) { return isupper(character) ? character | LOWER_CASE : character; }
int toupper(int character) { return islower(character) ? character ^ LOWER_CASE : character; }
