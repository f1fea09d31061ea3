/* The batch driver: it takes a long call through the context's buffers, a batch at a time. */

#include "NAME_scalar.h"
#include "protocols/verdicts.h"

typedef struct {
    size_t at; /* this batch is the items at .. at + count - 1, of the call's n */
    size_t count;
    size_t n;
    NAME_scalar *products;
    uint8_t *points[2];
    uint8_t *scalars[2];
    uint8_t *seeds;
    uint8_t *flags;
} NAME_batch;

#define NAME_BATCH_USE                                                                             \
    (sizeof(NAME_scalar) + (size_t)2 * (NAME_POINT_BYTES + NAME_SCALAR_BYTES) +                    \
     NAME_MAX(NAME_SEED_BYTES, 32) + 1)
typedef char NAME_batch_fits[NAME_BATCH_USE * NAME_BATCH_ITEMS <= NAME_BATCH_BYTES ? 1 : -1];

NAME_LOCAL NAME_NOINLINE void NAME_batch_open(NAME_batch *batch, NAME_context *ctx, size_t n) {
    const size_t most = NAME_MIN(n, NAME_BATCH_ITEMS);
    batch->at = 0;
    batch->count = 0;
    batch->n = n;
    batch->products = (NAME_scalar *)(void *)((uint8_t *)ctx->memory + ctx->memory_bytes);
    batch->points[0] = (uint8_t *)(batch->products + most);
    batch->points[1] = batch->points[0] + most * NAME_POINT_BYTES;
    batch->scalars[0] = batch->points[1] + most * NAME_POINT_BYTES;
    batch->scalars[1] = batch->scalars[0] + most * NAME_SCALAR_BYTES;
    batch->flags = batch->scalars[1] + most * NAME_SCALAR_BYTES;
    batch->seeds = batch->flags + most;
}

/* Returns 0 after the last batch. */
NAME_INLINE int NAME_batch_next(NAME_batch *batch) {
    batch->at += batch->count;
    batch->count = NAME_MIN(batch->n - batch->at, NAME_BATCH_ITEMS);
    return batch->count != 0;
}

/* Fills batch->seeds. Returns 0 if the random source is NULL or fails. */
NAME_INLINE int NAME_batch_draw(const NAME_batch *batch, size_t item_bytes, NAME_random *random,
                                void *state) {
    return random && random(state, batch->seeds, batch->count * item_bytes) == 1;
}

/* Wipes the buffers. Returns 0 if the call stopped before its last batch was done. */
NAME_SHARED int NAME_batch_close(const NAME_batch *batch) {
    NAME_wipe(batch->products, NAME_MIN(batch->n, NAME_BATCH_ITEMS) * NAME_BATCH_USE);
    return batch->at == batch->n;
}
