/* The sum of the products of two rows. A part after the first adds to what the first wrote. */

#include "field/bulk.h"

typedef struct {
    k_bulk_memory bulk;
    uint8_t sums[K_BLOCK_BYTES];
} k_dot_memory;
K_FITS(k_dot_memory);

K_FUNCTION void k_field_dot(void *memory, const NAME_job *job, size_t first, size_t count) {
    k_dot_memory *m = (k_dot_memory *)memory;
    k_field_memory *field = &m->bulk.field;
    const NAME_job arrays = *job;
    K_VARIABLE(k_total, total, &m->bulk.total);
    k_clear(total);
    K_EACH_BLOCK(field, first, count, {
        k_read(&o->a, arrays.in[0] + at, lanes, &field->scratch);
        k_read(&o->b, arrays.in[1] + at, lanes, &field->scratch);
        k_accumulate(total, &o->a, &o->b, &field->scratch);
    });
    k_reduce(&field->operands.a, total, &field->scratch);
    k_write(m->sums, K_LANES, &field->operands.a, &field->scratch);
    for (size_t half = K_BLOCK_BYTES / 2; half >= NAME_FIELD_BYTES; half /= 2) {
        k_add_items(m->sums, m->sums + half, ~(uint64_t)0, half);
    }
    if (first) {
        k_add_items(m->sums, arrays.out, ~(uint64_t)0, NAME_FIELD_BYTES);
    }
    NAME_MEMCPY(arrays.out, m->sums, NAME_FIELD_BYTES);
    NAME_wipe(m, sizeof *m);
}
