/* Lets a simulator run each function of a bundle on one item, or on a few blocks of a row, with
 * other secrets each time. */

#include "answers.h"

static workload w;

size_t stack_bytes(void) { return NAME_STACK_BYTES; }

const char *kernel_name(size_t i) { return NAME_kernel_name(i); }

/* NULL after the last. */
const char *operation_name(size_t i) {
    return i < sizeof operations / sizeof operations[0] ? operations[i].name : NULL;
}

void run_case(void) { workload_run(&w); }

/* A context's first call of a function also finds its route. Returns 0 if its result is wrong. */
int open_case(size_t kernel, size_t op) {
    workload_close(&w);
    const size_t lanes = lanes_of(NAME_kernel_name(kernel));
    const size_t n = operations[op].is_bulk && lanes <= 16 ? 5 * lanes + 1 : 1;
    if (!workload_open(&w, &operations[op], NAME_kernel_name(kernel), n)) {
        return 0;
    }
    workload_run(&w);
    return workload_is_right(&w);
}

/* Takes the secrets of the known answer `turn` from the end, or noise for turn 0. Returns how many
 * arrays it changed. */
int vary_secrets(size_t turn) {
    static uint32_t noise = 1;
    const operation *op = w.op;
    operation later = *op;
    int changed = 0;
    later.answers = answer(op, turn * (op->answer_count - 1), 0);
    w.op = &later;
    for (size_t k = 0; k < op->input_count; k++) {
        if (op->arrays[k].is_secret) {
            fill_input(&w, k);
            changed++;
        }
        for (size_t i = 0; op->arrays[k].is_secret && turn == 0 && i < array_size(&w, k); i++) {
            noise = noise * 1664525U + 1013904223U;
            w.at[k][i] = (uint8_t)(noise >> 24);
        }
    }
    w.op = op;
    return changed;
}
