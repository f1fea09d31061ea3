/* What the routines on long rows share. A total is a sum of products that is yet to be reduced. A
 * factor is one coefficient, made ready from an element that has it in every lane. */

#include "field/items.h"
#include "kernel/bulk"

typedef struct {
    k_field_memory field;
    k_total total;
    k_factor factor;
} k_bulk_memory;
K_FITS(k_bulk_memory);

K_INLINE void k_read_factor(k_factor *r, const uint8_t *item, k_field_memory *m) {
    K_VARIABLE(k_element, repeated, &m->operands.a);
    k_repeat_item(repeated, item, &m->scratch);
    k_as_factor(r, repeated, &m->scratch);
}

K_INLINE void k_times(k_element *r, const k_factor *factor, const k_element *a, k_bulk_memory *m) {
    K_VARIABLE(k_total, total, &m->total);
    k_clear(total);
    k_accumulate_by(total, factor, a, &m->field.scratch);
    k_reduce(r, total, &m->field.scratch);
}

/* Of items `first` onward: y = factor * x, or with `adds` y += factor * x. */
K_INLINE void k_scale_row(uint8_t *y, const uint8_t *x, const k_factor *factor, int adds,
                          size_t first, size_t count, k_bulk_memory *m) {
    k_scratch *s = &m->field.scratch;
    K_EACH_BLOCK(&m->field, first, count, {
        k_read(&o->a, x + at, lanes, s);
        k_times(&o->a, factor, &o->a, m);
        if (adds) {
            k_read(&o->b, y + at, lanes, s);
            k_add(&o->a, &o->a, &o->b);
        }
        k_write(y + at, lanes, &o->a, s);
    });
}

/* In every order, the sum of items is that of their bytes. This adds those of x under a mask. */
K_INLINE void k_add_items(uint8_t *y, const uint8_t *x, uint64_t mask, size_t bytes) {
    size_t i = 0;
    for (; bytes - i >= sizeof(k_vector); i += sizeof(k_vector)) {
        k_vector sum;
        k_vector term;
        NAME_MEMCPY(&sum, y + i, sizeof sum);
        NAME_MEMCPY(&term, x + i, sizeof term);
        sum = k_xor(sum, k_and(term, k_splat(mask)));
        NAME_MEMCPY(y + i, &sum, sizeof sum);
    }
    for (; bytes - i >= sizeof mask; i += sizeof mask) {
        uint64_t sum = 0;
        uint64_t term = 0;
        NAME_MEMCPY(&sum, y + i, sizeof sum);
        NAME_MEMCPY(&term, x + i, sizeof term);
        sum ^= term & mask;
        NAME_MEMCPY(y + i, &sum, sizeof sum);
        NAME_KEEP_LOOP();
    }
    for (; i < bytes; i++) {
        y[i] ^= (uint8_t)(x[i] & mask);
        NAME_KEEP_LOOP();
    }
}
