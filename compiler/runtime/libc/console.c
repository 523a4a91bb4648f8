/* The consoles of the machines but the Atari. The build defines __xcc_putchar and __xcc_getchar as
 * the names of two of these, so a character that is read comes as the Atari would give it. */

enum { READ = 1 << 8, END_OF_FILE = 136 << 8 };

/* A program can replace these two, to drive a serial port. */
void __board_putchar(unsigned char character) {
#ifdef __CONSOLE_PORT__
  *(volatile unsigned char *)__CONSOLE_PORT__ = character;
#else
  (void)character;
#endif
}

int __board_getchar(void) { return -1; }

unsigned __get_from_board(void) {
  const int character = __board_getchar();
  return character < 0 ? END_OF_FILE : READ | (unsigned char)character;
}

/* The C64's KERNAL takes and gives a character in A, as the shared calling convention does. */
#define CHRIN ((unsigned char (*)(void))0xFFCF)
#define CHROUT ((void (*)(unsigned char))0xFFD2)
#define KERNAL_STATUS (*(volatile unsigned char *)0x90)

enum { RETURN = 13, LOWER_CASE = 14, SHIFTED = 0x80, AT_END = 0x40 };

void __put_petscii(unsigned char character) {
  static _Bool has_lower_case;
  if (!has_lower_case) CHROUT(LOWER_CASE);
  has_lower_case = 1;
  if (character == '\n') character = RETURN;
  else if (character >= 'A' && character <= 'Z') character += SHIFTED;
  else if (character >= 'a' && character <= 'z') character -= 'a' - 'A';
  CHROUT(character);
}

unsigned __get_petscii(void) {
  KERNAL_STATUS = 0;
  unsigned char code = CHRIN();
  if (KERNAL_STATUS & AT_END) return END_OF_FILE;
  if (code == RETURN) {
    CHROUT(RETURN); /* the screen editor leaves the cursor on the line */
    code = '\n';
  } else if (code >= 'A' && code <= 'Z') {
    code += 'a' - 'A';
  } else if (code >= SHIFTED + 'A' && code <= SHIFTED + 'Z') {
    code -= SHIFTED;
  }
  return READ | code;
}
