/* Runs each operation of a bundle with the prefix t twice, on other inputs but at the same
 * addresses, on a painted stack. Prints the kernel, the operation, the count, how many bytes of the
 * context differ afterwards, and how deep in the stack the deepest difference lies. */

#include <stdio.h>
#include <ucontext.h>

#include "answers.h"

#define STACK_BYTES (64 * 1024)

static uint8_t stack[STACK_BYTES] __attribute__((aligned(64)));
static uint8_t stack_before[STACK_BYTES];
static uint8_t context_before[T_CONTEXT_BYTES];
static ucontext_t caller, start;
static workload w;

static void call(void) { workload_run(&w); }

/* Every run starts from the same registers, since functions push them. */
static void run_on_painted_stack(void) {
    ucontext_t callee = start;
    memset(stack, 0xa5, sizeof stack);
    makecontext(&callee, call, 0);
    swapcontext(&caller, &callee);
}

static void compare(const operation *op, const char *kernel, size_t n) {
    const size_t context_bytes = t_context_bytes() - 63;
    size_t differences = 0;
    size_t same = 0;
    if (!workload_open(&w, op, kernel, n) || strcmp(t_kernel(w.ctx), kernel) != 0) {
        exit(1);
    }
    run_on_painted_stack(); /* binds the C library's functions, and finds the routes */
    run_on_painted_stack();
    const int returned_before = w.returned;
    memcpy(stack_before, stack, sizeof stack);
    memcpy(context_before, w.ctx, context_bytes);
    if (!workload_is_right(&w)) {
        exit(1);
    }
    for (size_t k = 0; k < op->input_count; k++) {
        for (size_t i = 0; i < array_size(&w, k); i++) {
            w.at[k][i] ^= (uint8_t)(1 + rand() % 255);
        }
    }
    run_on_painted_stack();
    for (size_t i = 0; i < context_bytes; i++) {
        differences += context_before[i] != ((const uint8_t *)w.ctx)[i];
    }
    /* The value that a call returns is no secret. */
    while (same < sizeof stack &&
           (stack[same] == stack_before[same] ||
            (stack[same] == w.returned && stack_before[same] == returned_before))) {
        same++;
    }
    printf("%s %s %zu %zu %zu\n", kernel, op->name, n, differences, sizeof stack - same);
    workload_close(&w);
}

int main(void) {
    getcontext(&start);
    start.uc_stack.ss_sp = stack;
    start.uc_stack.ss_size = sizeof stack;
    start.uc_link = &caller;
    for (size_t k = 0; t_kernel_name(k); k++) {
        for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
            if (!operations[i].on_blocks) {
                compare(&operations[i], t_kernel_name(k), 1);
                const size_t lanes = lanes_of(t_kernel_name(k));
                compare(&operations[i], t_kernel_name(k),
                        blocks_to_try(&operations[i], lanes) * lanes + 1);
            }
        }
    }
    return 0;
}
