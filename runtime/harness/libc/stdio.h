/* The host supplies putchar. */

int putchar(int c);
int puts(const char *text);
int printf(const char *format, ...);
