/* As much of a C library as the self-test needs where there is no operating system. */

#include <stdarg.h>
#include <stdint.h>

#include "stdio.h"
#include "stdlib.h"
#include "string.h"

/* Words at a time, as a real one goes. */
typedef size_t __attribute__((may_alias)) word;

void *memcpy(void *target, const void *source, size_t bytes) {
    uint8_t *out = target;
    const uint8_t *in = source;
    const int is_aligned = ((uintptr_t)out | (uintptr_t)in) % sizeof(word) == 0;
    for (; is_aligned && bytes >= sizeof(word); bytes -= sizeof(word)) {
        *(word *)out = *(const word *)in;
        out += sizeof(word);
        in += sizeof(word);
    }
    while (bytes--) {
        *out++ = *in++;
    }
    return target;
}

void *memset(void *target, int value, size_t bytes) {
    const word filled = (word)-1 / 255 * (uint8_t)value;
    uint8_t *out = target;
    for (; bytes > 0 && (uintptr_t)out % sizeof(word) != 0; bytes--) {
        *out++ = (uint8_t)value;
    }
    for (; bytes >= 4 * sizeof(word); bytes -= 4 * sizeof(word), out += 4 * sizeof(word)) {
        word *words = (word *)out;
        words[0] = words[1] = words[2] = words[3] = filled;
    }
    while (bytes--) {
        *out++ = (uint8_t)value;
    }
    return target;
}

int memcmp(const void *x, const void *y, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        const int difference = ((const uint8_t *)x)[i] - ((const uint8_t *)y)[i];
        if (difference != 0) {
            return difference;
        }
    }
    return 0;
}

int strcmp(const char *x, const char *y) {
    while (*x != 0 && *x == *y) {
        x++;
        y++;
    }
    return (uint8_t)*x - (uint8_t)*y;
}

/* The heap only grows, until all of it is free again. */
static uint8_t heap[48 << 20] __attribute__((aligned(16)));
static size_t used;
static size_t allocations;

void *malloc(size_t bytes) {
    if (bytes > sizeof heap - used) {
        return NULL;
    }
    void *memory = heap + used;
    used += (bytes + 15) & ~(size_t)15;
    allocations++;
    return memory;
}

void *calloc(size_t count, size_t size) {
    void *memory = malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void free(void *memory) {
    if (memory && --allocations == 0) {
        used = 0;
    }
}

static void put_text(const char *text) {
    while (*text != 0) {
        putchar(*text++);
    }
}

int puts(const char *text) {
    put_text(text);
    return putchar('\n');
}

/* Knows only %s. */
int printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (; *format != 0; format++) {
        if (format[0] == '%' && format[1] == 's') {
            put_text(va_arg(arguments, const char *));
            format++;
        } else {
            putchar(*format);
        }
    }
    va_end(arguments);
    return 0;
}
