/* Horner's rule. Each lane runs it on its own items, with H = h^K_LANES in the place of h, and
 * up to K_POWERS blocks share a reduction. At the end the lanes are joined. */

#include "field/bulk.h"
#include "kernel/mul"
#include "kernel/square"

typedef struct {
    k_bulk_memory bulk;
    k_element sum;
    k_element squares[K_LOG_LANES + 1]; /* h, h^2, h^4, and so on to H */
    uint8_t items[2 * K_BLOCK_BYTES];
    k_factor powers[K_POWERS]; /* H, H^2, H^3 and so on */
} k_horner_memory;
K_FITS(k_horner_memory);

/* Each round doubles those that there are, so that few products wait for another. */
K_INLINE void k_find_powers(k_horner_memory *m, size_t count) {
    k_scratch *s = &m->bulk.field.scratch;
    K_VARIABLE(k_operands, o, &m->bulk.field.operands);
    k_copy(&o->a, &m->squares[K_LOG_LANES]);
    k_as_factor(&m->powers[0], &o->a, s);
    for (size_t known = 1; known < count; known *= 2) {
        k_copy(&o->b, &o->a);
        for (size_t i = 0; i < known && known + i < count; i++) {
            k_times(&o->a, &m->powers[i], &o->b, &m->bulk);
            k_as_factor(&m->powers[known + i], &o->a, s);
        }
    }
}

K_INLINE void k_absorb_blocks(k_horner_memory *m, k_element *sum, const uint8_t *x, size_t count) {
    k_scratch *s = &m->bulk.field.scratch;
    K_VARIABLE(k_element, block, &m->bulk.field.operands.a);
    K_VARIABLE(k_total, total, &m->bulk.total);
    k_clear(total);
    for (size_t i = count - 1; i > 0; i--, x += K_BLOCK_BYTES) {
        k_read(block, x, K_LANES, s);
        k_accumulate_by(total, &m->powers[i - 1], block, s);
    }
    k_accumulate_by(total, &m->powers[count - 1], sum, s);
    k_reduce(sum, total, s);
    k_read(block, x, K_LANES, s);
    k_add(sum, sum, block);
}

/* After each round, a lane holds the value of twice as many lanes from its own onward. */
K_INLINE void k_join_lanes(k_horner_memory *m, k_element *sum) {
    k_scratch *s = &m->bulk.field.scratch;
    K_VARIABLE(k_element, later, &m->bulk.field.operands.a);
    for (size_t i = 0; i != K_LOG_LANES; i++) {
        k_write(m->items, K_LANES, sum, s);
        k_read(later, m->items + ((size_t)NAME_FIELD_BYTES << i), K_LANES, s);
        k_mul(sum, sum, &m->squares[i], s);
        k_add(sum, sum, later);
    }
    k_mul(sum, sum, &m->squares[0], s);
}

K_FLAT void k_field_horner(void *memory, const NAME_job *job, size_t first, size_t count) {
    k_horner_memory *m = (k_horner_memory *)memory;
    k_scratch *s = &m->bulk.field.scratch;
    const uint8_t *x = job->in[1] + first * NAME_FIELD_BYTES;
    size_t blocks = (count - 1) / K_LANES;
    size_t powers = blocks > 0; /* each costs a product, so they pay up to a square root */
    while (powers < K_POWERS && blocks > 0 && (powers + 1) * (powers + 1) <= blocks) {
        powers++;
    }
    K_VARIABLE(k_element, sum, &m->sum);
    k_repeat_item(&m->squares[0], job->in[0], s);
    for (size_t i = 0; i != K_LOG_LANES; i++) {
        k_square(&m->squares[i + 1], &m->squares[i], s);
    }
    if (powers) {
        k_find_powers(m, powers);
    }

    /* Zeros before the first item change nothing, and make every later block whole. */
    const size_t head = (count - blocks * K_LANES) * NAME_FIELD_BYTES;
    uint8_t *start = m->items + K_BLOCK_BYTES - head;
    NAME_MEMSET(m->items, 0, sizeof m->items);
    NAME_MEMCPY(start, x, head);
    k_add_items(start, job->out, ~(uint64_t)0, NAME_FIELD_BYTES);
    k_read(sum, m->items, K_LANES, s);
    for (x += head; blocks > 0;) {
        const size_t taken = NAME_MIN(blocks, powers);
        k_absorb_blocks(m, sum, x, taken);
        x += taken * K_BLOCK_BYTES;
        blocks -= taken;
    }
    k_join_lanes(m, sum);
    k_write(m->items, K_LANES, sum, s);
    NAME_MEMCPY(job->out, m->items, NAME_FIELD_BYTES);
    NAME_wipe(m, offsetof(k_horner_memory, powers) + powers * sizeof(k_factor));
}
