/* Gauss and Jordan's elimination, in which every row is read and written whatever the pivots. */

#include "NAME_matrices.h"
#include "field/bulk.h"
#include "formulas/invert"

typedef struct {
    k_bulk_memory bulk;
    k_work work;
} k_system_memory;
K_FITS(k_system_memory);

/* All ones or all zeros, of a reduced item. */
K_INLINE uint64_t k_item_is_zero(const uint8_t *item) {
    uint8_t any = 0;
    for (size_t i = 0; i < NAME_FIELD_BYTES; i++) {
        any |= item[i];
    }
    return (uint64_t)(int64_t)(int32_t)NAME_opaque(NAME_is_nonzero(any) - 1);
}

/* Adds the rows below row i to it, up to the first with a pivot. Returns a mask: whether none has.
 */
K_INLINE uint64_t k_find_pivot(const NAME_system_job *job, size_t i, size_t first) {
    const size_t a_bytes = job->k * NAME_FIELD_BYTES;
    const size_t b_bytes = job->n * NAME_FIELD_BYTES;
    const size_t skipped = first * NAME_FIELD_BYTES;
    uint64_t lacks = k_item_is_zero(job->a + i * a_bytes + i * NAME_FIELD_BYTES);
    for (size_t j = i + 1; j < job->k; j++) {
        const uint8_t *row = job->a + j * a_bytes;
        k_add_items(job->a + i * a_bytes + skipped, row + skipped, lacks, a_bytes - skipped);
        if (b_bytes) {
            k_add_items(job->b + i * b_bytes, job->b + j * b_bytes, lacks, b_bytes);
        }
        lacks &= k_item_is_zero(row + i * NAME_FIELD_BYTES);
    }
    return lacks;
}

/* Row `to` of a and of b gets a multiple of row `from`, in its place or added to it. */
K_INLINE void k_combine_rows(const NAME_system_job *job, size_t to, size_t from,
                             const k_factor *factor, size_t first, k_bulk_memory *m) {
    for (size_t side = 0; side < (job->n ? 2U : 1U); side++) {
        uint8_t *rows = side ? job->b : job->a;
        const size_t count = side ? job->n : job->k;
        const size_t start = side ? 0 : first;
        k_scale_row(rows + to * count * NAME_FIELD_BYTES, rows + from * count * NAME_FIELD_BYTES,
                    factor, to != from, start, count - start, m);
    }
}

/* Leaves a one on the diagonal of column i, and zeros in the rest of it. */
K_INLINE void k_clear_column(const NAME_system_job *job, size_t i, size_t first,
                             k_system_memory *m) {
    k_field_memory *field = &m->bulk.field;
    K_VARIABLE(k_factor, factor, &m->bulk.factor);
    for (size_t turn = 0; turn < job->k; turn++) {
        const size_t j = turn == 0 ? i : turn == i ? 0 : turn;
        const uint8_t *entry = job->a + (j * job->k + i) * NAME_FIELD_BYTES;
        if (j == i) {
            k_repeat_item(&field->operands.a, entry, &field->scratch);
            k_invert(&field->operands.b, &field->operands.a, &m->work);
            k_as_factor(factor, &field->operands.b, &field->scratch);
        } else {
            k_read_factor(factor, entry, field);
        }
        k_combine_rows(job, j, i, factor, first, &m->bulk);
    }
}

/* A system cannot be split, so the first kernel of a route solves it all. */
K_FUNCTION void k_field_solve(void *memory, const NAME_job *given, size_t part, size_t size) {
    const NAME_system_job job = *(const NAME_system_job *)given;
    k_system_memory *m = (k_system_memory *)memory;
    k_field_memory *field = &m->bulk.field;
    uint64_t is_singular = 0;
    (void)size;
    if (part) {
        return;
    }
    for (size_t i = 0; i < job.k && NAME_DEGREE < 8 * NAME_FIELD_BYTES; i++) {
        uint8_t *entry = job.a + i * job.k * NAME_FIELD_BYTES; /* later columns come reduced */
        k_pack(&field->operands.a, entry, NAME_FIELD_BYTES, 1, &field->scratch);
        k_unpack(entry, NAME_FIELD_BYTES, 1, &field->operands.a, &field->scratch);
    }
    for (size_t i = 0; i < job.k; i++) {
        /* The columns before i are done, and some of them make the blocks whole. */
        const size_t first = job.k - NAME_MIN(job.k, K_BLOCKS(job.k - i) * K_LANES);
        is_singular |= k_find_pivot(&job, i, first);
        k_clear_column(&job, i, first, m);
    }
    k_add_items(job.b, job.b, is_singular, job.k * job.n * NAME_FIELD_BYTES);
    *job.job.out = (uint8_t)(~is_singular & 1);
    NAME_wipe(job.a, job.k * job.k * NAME_FIELD_BYTES);
    NAME_wipe(m, sizeof *m);
}
