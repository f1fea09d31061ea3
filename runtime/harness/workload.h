/* Runs one public function on a batch made of known answers, and checks what it gives. */

#include <stdlib.h>
#include <string.h>

#include "../NAME.h"

#ifndef MOST_ARRAYS
#define MOST_ARRAYS 8
#endif
#define MOST_WIDTHS 4
#define MOST_ROWS 16

typedef struct workload workload;

typedef struct {
    size_t bytes;  /* of an item */
    size_t height; /* its rows */
    int is_long;   /* whether each has n items, or else one */
    size_t start;  /* of an output: 1 more than the input that it updates, or 0 */
    int is_secret;
    int in_blocks;
    size_t other_widths[MOST_WIDTHS]; /* that take other code; 0 after the last */
} array;

typedef struct {
    const char *name;
    int (*call)(workload *w);
    int on_blocks;
    int is_bulk;
    int has_ok;
    size_t input_count; /* random bytes count as an input */
    size_t array_count;
    const array *arrays; /* the inputs, then the outputs */
    size_t answer_count;
    const uint8_t *answers; /* each is a column of every array, and one byte for `ok` */
} operation;

struct workload {
    const operation *op;
    NAME_context *ctx;
    size_t n;
    size_t block_count;
    uint8_t *at[MOST_ARRAYS];
    uint8_t *rows[MOST_ARRAYS][MOST_ROWS];
    size_t bytes[MOST_ARRAYS];
    uint8_t *ok;
    uint8_t *spare;
    const uint8_t *random;
    int returned;
    uint8_t *heap;
};

/* A random source that hands out an input array. */
static inline int replay(void *state, uint8_t *out, size_t bytes) {
    workload *w = (workload *)state;
    memcpy(out, w->random, bytes);
    w->random += bytes;
    return 1;
}

static inline void *random_from(workload *w, size_t k) {
    w->random = w->at[k];
    return w;
}

static size_t row_items(const workload *w, size_t k) { return w->op->arrays[k].is_long ? w->n : 1; }

static size_t item_count(const workload *w, size_t k) {
    return w->op->arrays[k].height * row_items(w, k);
}

/* For an input that the call wipes. */
static inline uint8_t *copy_of(workload *w, size_t k) {
    return (uint8_t *)memcpy(w->spare, w->at[k], item_count(w, k) * w->bytes[k]);
}

/* Where array k starts within an answer. After the last comes `ok`. */
static size_t offset_of(const operation *op, size_t k) {
    size_t offset = 0;
    while (k-- > 0) {
        offset += op->arrays[k].height * op->arrays[k].bytes;
    }
    return offset;
}

static const uint8_t *answer(const operation *op, size_t item, size_t k) {
    const size_t answer_bytes = offset_of(op, op->array_count) + 1;
    return op->answers + item % op->answer_count * answer_bytes + offset_of(op, k);
}

static size_t array_size(const workload *w, size_t k) {
#ifdef NAME_HAS_BLOCK_PACK
    if (w->op->arrays[k].in_blocks) {
        return w->block_count * NAME_block_bytes(w->ctx);
    }
#endif
    return item_count(w, k) * w->bytes[k];
}

/* Hands out the heap in turn: blocks on a multiple of 64, and all else at an odd address. */
static uint8_t *take(uint8_t **next, size_t bytes, int aligned) {
    uint8_t *start = *next + (size_t)((0 - (uintptr_t)*next) & 63) + !aligned;
    *next = start + bytes;
    return start;
}

static void fill_input(workload *w, size_t k) {
    uint8_t *items = w->op->arrays[k].in_blocks ? w->spare : w->at[k];
    for (size_t row = 0; row < w->op->arrays[k].height; row++) {
        for (size_t i = 0; i < row_items(w, k); i++, items += w->bytes[k]) {
            memcpy(items, answer(w->op, i, k) + row * w->bytes[k], w->bytes[k]);
        }
    }
#ifdef NAME_HAS_BLOCK_PACK
    if (w->op->arrays[k].in_blocks) {
        NAME_block_pack(w->ctx, w->at[k], w->spare, w->n);
    }
#endif
}

/* Long rows are timed where their users keep them: on a multiple of 64. */
#ifndef ALIGNS_ROWS
#define ALIGNS_ROWS 0
#endif

/* The blocks that take a kernel through all its loops, but for a part-filled one. */
static inline size_t blocks_to_try(const operation *op, size_t lanes) {
    return op->is_bulk && lanes <= 64 ? 19 : 1;
}

/* Returns 0 if there is no memory, or the kernel cannot run. A NULL kernel is the default. */
static int workload_open(workload *w, const operation *op, const char *kernel, size_t n) {
    /* No kernel has over 512 lanes, or pads an item by more than a word in each half. */
    const size_t most = (n + 512) * (offset_of(op, op->array_count) + 16 * op->array_count);
    const size_t context_bytes = NAME_context_bytes();
    uint8_t *next = (uint8_t *)calloc(context_bytes + 3 * most + 128 * op->array_count + 512, 1);
    memset(w, 0, sizeof *w);
    w->heap = next;
    w->op = op;
    w->n = n;
    w->ctx = next ? NAME_context_init(take(&next, context_bytes, 0), context_bytes, kernel) : NULL;
    if (w->ctx == NULL || op->array_count > MOST_ARRAYS) {
        return 0;
    }
#ifdef NAME_HAS_BLOCK_PACK
    w->block_count = (n + NAME_block_lanes(w->ctx) - 1) / NAME_block_lanes(w->ctx);
#endif
    w->spare = take(&next, most, 0);
    w->ok = take(&next, n, 0);
    for (size_t k = 0; k < op->array_count; k++) {
        w->bytes[k] = op->arrays[k].bytes;
        w->at[k] =
            take(&next, array_size(w, k), op->arrays[k].in_blocks || (ALIGNS_ROWS && op->is_bulk));
        for (size_t row = 0; row < op->arrays[k].height && row < MOST_ROWS; row++) {
            w->rows[k][row] = w->at[k] + row * row_items(w, k) * w->bytes[k];
        }
        if (k < op->input_count) {
            fill_input(w, k);
        }
    }
    return 1;
}

/* For timing: what it updates goes on from where the last call left it. */
static inline void workload_repeat(workload *w) { w->returned = w->op->call(w); }

static void workload_run(workload *w) {
    for (size_t k = w->op->input_count; k < w->op->array_count; k++) {
        const size_t start = w->op->arrays[k].start;
        if (start && w->at[k] && w->at[start - 1]) {
            memcpy(w->at[k], w->at[start - 1], array_size(w, k));
        }
    }
    workload_repeat(w);
}

static int output_is_right(workload *w, size_t k) {
    const uint8_t *items = w->at[k];
#ifdef NAME_HAS_BLOCK_PACK
    if (w->op->arrays[k].in_blocks) {
        NAME_block_unpack(w->ctx, w->spare, w->at[k], w->n);
        items = w->spare;
    }
#endif
    for (size_t row = 0; row < w->op->arrays[k].height; row++) {
        for (size_t i = w->n - row_items(w, k); i < w->n; i++, items += w->bytes[k]) {
            if (memcmp(items, answer(w->op, i, k) + row * w->bytes[k], w->bytes[k]) != 0) {
                return 0;
            }
        }
    }
    return 1;
}

/* Whether the latest run gave the known answers. */
static int workload_is_right(workload *w) {
    const operation *op = w->op;
    int right = 1;
    int all_ok = 1;
    for (size_t k = op->input_count; k < op->array_count; k++) {
        right &= output_is_right(w, k);
    }
    for (size_t i = 0; op->has_ok && i < w->n; i++) {
        const uint8_t ok = *answer(op, i, op->array_count);
        right &= w->ok[i] == ok;
        all_ok &= ok;
    }
    return right && w->returned == all_ok;
}

static void workload_close(workload *w) { free(w->heap); }
