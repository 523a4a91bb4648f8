// The compiler knows this type, and reads `Stdio.printf(...)` as a call of the C library's printf.
extern struct __stdio Stdio;
