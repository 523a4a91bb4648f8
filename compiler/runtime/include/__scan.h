#ifndef __XCC___SCAN_H
#define __XCC___SCAN_H

#include <__xcc.h>
#include <stdbool.h>
#include <stdint.h>

/* Reading numbers from a string or the console, for scanf and the strto functions. Neither may
 * look more than one character ahead. */
extern struct __input {
  const char *text;  /* null for the console */
  unsigned taken;    /* how many characters have been read */
  unsigned accepted; /* how many had been when they last made a whole number */
  unsigned limit;    /* where the field ends */
  bool is_out_of_range;
} __input;

void __input_open(const char *text);
/* Gives strto's caller the end of the number, and ERANGE. */
void __input_close(char **end);

int __input_peek(void);
void __input_take(void);
void __input_skip_spaces(void);
/* These take the character if it is there. A letter may be of either case. */
bool __input_take_if(char lower);
bool __input_take_sign(void); /* gives whether it is a minus */
int8_t __input_take_digit(uint8_t base); /* gives its value, or -1 */
static inline void accept_input(void) { __input.accepted = __input.taken; }

/* These store `size` bytes: zero if there is no number, and the nearest if it is out of range. */
void __input_integer(void *result, uint8_t size, uint8_t base, bool is_signed);
void __input_float(void *result, uint8_t size);

#endif
