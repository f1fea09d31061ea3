/* Runs every function on each kernel that is named as an argument, with all secret inputs and
 * random bytes marked as undefined. A memory checker then reports any branch or address that
 * depends on one. `gen-tune check` builds and runs this; constant_time.h says how to do so by hand.
 */

#include "constant_time.h"

#include <stdio.h>

#include "answers.h"

/* Marks that do not reach the results show that the checker is absent, or lost track of them. */
static const char *fault_in(workload *w) {
    const operation *op = w->op;
    for (size_t k = 0; k < op->input_count; k++) {
        if (op->arrays[k].is_secret) {
            MARK_SECRET(w->at[k], array_size(w, k));
        }
    }
    workload_run(w);
    int reached = op->input_count == op->array_count && holds_secret(w->ok, w->n);
    for (size_t k = op->input_count; k < op->array_count; k++) {
        reached |= holds_secret(w->at[k], array_size(w, k)); /* another may be a constant */
        MARK_PUBLIC(w->at[k], array_size(w, k));
    }
    MARK_PUBLIC(w->ok, w->n);
    MARK_PUBLIC(&w->returned, sizeof w->returned);
    if (!reached) {
        return "the marks did not reach the result";
    }
    return workload_is_right(w) ? NULL : "the answer is wrong";
}

/* The known answers have one width for each input. Runs one item of the others, such as the
 * digests of other hashes. */
static void run_other_widths(const workload *w) {
    for (size_t k = 0; k < w->op->input_count; k++) {
        const size_t *widths = w->op->arrays[k].other_widths;
        for (size_t i = 0; i < MOST_WIDTHS && widths[i]; i++) {
            workload other = *w;
            other.at[k] = w->spare;
            other.bytes[k] = widths[i];
            MARK_SECRET(w->spare, widths[i]);
            workload_run(&other);
        }
    }
}

static const char *fault_of(const operation *op, const char *kernel, size_t n) {
    workload w;
    const int is_open = workload_open(&w, op, kernel, n) && strcmp(NAME_kernel(w.ctx), kernel) == 0;
    const char *fault = is_open ? fault_in(&w) : "the kernel did not run";
    if (!fault && n == 1) {
        run_other_widths(&w);
    }
    workload_close(&w);
    return fault;
}

static int takes_secrets(const operation *op) {
    int any = 0;
    for (size_t k = 0; k < op->input_count; k++) {
        any |= op->arrays[k].is_secret;
    }
    return any;
}

/* Each line comes before its work, so the last one tells where a checker stopped the program. */
static int passes(const char *kernel) {
    for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
        const operation *op = &operations[i];
        if (!takes_secrets(op)) {
            continue;
        }
        printf("%s: %s\n", kernel, op->name);
        fflush(stdout);
        const char *fault = fault_of(op, kernel, 1);
        const size_t lanes = lanes_of(kernel);
        fault = fault ? fault : fault_of(op, kernel, blocks_to_try(op, lanes) * lanes + 1);
        if (fault) {
            fprintf(stderr, "%s\n", fault);
            return 0;
        }
    }
    printf("%s: ok\n", kernel);
    return 1;
}

/* valgrind hides the instructions that it lacks, and so their kernels. */
static int can_run(const char *kernel) {
    size_t i = 0;
    while (NAME_kernel_name(i) && strcmp(NAME_kernel_name(i), kernel) != 0) {
        i++;
    }
    return NAME_kernel_name(i) != NULL;
}

int main(int count, char **arguments) {
    if (count < 2) {
        fprintf(stderr, "Name the kernels to check.\n");
        return 2;
    }
    for (int i = 1; i < count; i++) {
        if (!can_run(arguments[i])) {
            printf("%s: absent\n", arguments[i]);
        } else if (!passes(arguments[i])) {
            return 1;
        }
    }
    return 0;
}
