/* Checks every function against known answers, on each kernel that this CPU runs and on the
 * default choice among them. Exits with 0 if all are right. */

#include <stdio.h>

#include "answers.h"

/* One item, then enough for a part-filled last block of this kernel or the widest that runs. */
static int passes(const operation *op, const char *kernel) {
    size_t lanes = kernel ? lanes_of(kernel) : 1;
    for (size_t i = 0; !kernel && NAME_kernel_name(i); i++) {
        lanes = lanes_of(NAME_kernel_name(i)) > lanes ? lanes_of(NAME_kernel_name(i)) : lanes;
    }
    const size_t counts[] = {1, blocks_to_try(op, lanes) * lanes + op->answer_count};
    int right = 1;
    for (size_t i = 0; right && i < sizeof counts / sizeof counts[0]; i++) {
        workload w;
        right = workload_open(&w, op, kernel, counts[i]);
        if (right) {
            workload_run(&w);
            right = workload_is_right(&w) && (!kernel || strcmp(NAME_kernel(w.ctx), kernel) == 0);
        }
        workload_close(&w);
    }
    return right;
}

static int failures_on(const char *kernel) {
    const char *label = kernel ? kernel : "default";
    int failures = 0;
    for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
        if (!passes(&operations[i], kernel)) {
            printf("%s: %s is WRONG\n", label, operations[i].name);
            failures++;
        }
    }
    if (failures == 0) {
        printf("%s: ok\n", label);
    }
    return failures;
}

int main(void) {
    int failures = 0;
    for (size_t i = 0; NAME_kernel_name(i); i++) {
        failures += failures_on(NAME_kernel_name(i));
    }
    failures += failures_on(NULL);
    return failures != 0;
}
