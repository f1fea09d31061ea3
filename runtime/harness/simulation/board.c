/* What a program needs on a simulated core, beside the C library in ../libc. The simulator calls
 * `main`, and then reads what was printed. */

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

char printed[1 << 16];

int putchar(int c) {
    static size_t used;
    if (used + 1 < sizeof printed) {
        printed[used++] = (char)c;
    }
    return c;
}

#ifdef __arm__
/* Arm's compilers call these in the place of memcpy and memset. */
#define AEABI(alignment)                                                                           \
    void __aeabi_memcpy##alignment(void *to, const void *from, size_t n) { memcpy(to, from, n); }  \
    void __aeabi_memset##alignment(void *to, size_t n, int value) { memset(to, value, n); }        \
    void __aeabi_memclr##alignment(void *to, size_t n) { memset(to, 0, n); }
AEABI()
AEABI(4)
AEABI(8)

/* And these, when they optimise hard for size. They may be given a secret, but not to shift by. */
uint64_t __aeabi_llsl(uint64_t x, int by) {
    for (volatile int left = by; left > 0; left--) {
        x <<= 1;
    }
    return x;
}

uint64_t __aeabi_llsr(uint64_t x, int by) {
    for (volatile int left = by; left > 0; left--) {
        x >>= 1;
    }
    return x;
}
#endif
