/* Runs each operation of a bundle with the prefix t on each kernel, in a thread whose stack was
 * painted first. Prints the kernel, the operation and the bytes of stack that it took. */

#define _POSIX_C_SOURCE 200112L

#include <pthread.h>
#include <stdio.h>

#include "selftest/answers.h"

#define THREAD_STACK_BYTES (128 * 1024) /* what musl gives */
#define PAINT 0xa5
#define CONTROL_BYTES 40000

typedef struct {
    const operation *op; /* or NULL, for a control of known depth */
    const char *kernel;
    uintptr_t top;
    int right;
} trial;

static uint8_t stack[THREAD_STACK_BYTES] __attribute__((aligned(4096)));

static __attribute__((noinline)) int control(void) {
    volatile uint8_t deep[CONTROL_BYTES];
    deep[0] = 1;
    return deep[0];
}

/* Opening and checking a workload call the context's functions and the blocks' packing. */
static __attribute__((noinline)) int exercise(const operation *op, const char *kernel) {
    static workload w; /* which is no part of what a bundle takes */
    int right = workload_open(&w, op, kernel, lanes_of(kernel) + 1);
    if (right) {
        workload_run(&w);
        right = workload_is_right(&w) && t_kernel_name(0) && strcmp(t_kernel(w.ctx), kernel) == 0;
        t_context_wipe(w.ctx);
    }
    workload_close(&w);
    return right;
}

static void *start(void *argument) {
    trial *t = (trial *)argument;
    t->top = (uintptr_t)&argument;
    t->right = t->op ? exercise(t->op, t->kernel) : control();
    return NULL;
}

static void measure(const operation *op, const char *kernel) {
    trial t = {op, kernel, 0, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    size_t untouched = 0;
    memset(stack, PAINT, sizeof stack);
    if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof stack) ||
        pthread_create(&thread, &attributes, start, &t) || pthread_join(thread, NULL) || !t.right) {
        exit(1);
    }
    while (stack[untouched] == PAINT) {
        untouched++;
    }
    printf("%s %s %zu\n", kernel, op ? op->name : "-",
           (size_t)(t.top - (uintptr_t)&stack[untouched]));
}

int main(void) {
    measure(NULL, "control");
    printf("context needs %zu\n", t_context_bytes());
    printf("context bound %zu\n", (size_t)T_CONTEXT_BYTES);
    printf("stack bound %zu\n", (size_t)T_STACK_BYTES);
    for (size_t k = 0; t_kernel_name(k); k++) {
        for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
            measure(&operations[i], t_kernel_name(k));
        }
    }
    return 0;
}
