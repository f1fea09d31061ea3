/* What a kernel's routines on points share. */

#include "chosen/scalars"
#include "field/inversion.h"
#include "field/pairs.h"

/* One block's progress, while its group gathers for a shared inversion. */
typedef struct {
    k_pair point;
    k_pair other;
    k_scalars scalars;
    k_mask mask;
} k_slot;

typedef struct {
    k_work work;
    uint8_t flags[(K_LANES + 63) / 64 * 64];
    k_element state[4 + K_HELD_ELEMENTS]; /* a point, and then what the method holds */
    k_vector lookup[K_LOOKUP_VECTORS];
    uint8_t digits[K_LANES * K_DIGIT_BYTES + 1]; /* never empty */
    k_slot slots[K_GROUP];
    k_denominator denominators[K_GROUP];
} k_curve_memory;
K_FITS(k_curve_memory);

#define K_HELD(m) ((m)->state + 4)

/* One block of a job: items at .. at + lanes - 1. */
typedef struct {
    k_curve_memory *m;
    k_slot *slot;
    k_denominator *denominator;
    const NAME_job *job;
    size_t at;
    size_t lanes;
} k_block;

typedef void k_block_stage(const k_block *b);
typedef void k_group_stage(k_curve_memory *m, size_t blocks);

#define K_STATE(e) &(e)[0], &(e)[1], &(e)[2], &(e)[3]

NAME_LOCAL const uint64_t k_words_of_one[NAME_FIELD_WORDS] = {1};

K_FUNCTION void k_invert_group(k_curve_memory *m, size_t blocks) {
    if (K_GROUP == 1) {
        k_invert(&m->denominators->inverse, &m->denominators->value, &m->work);
    } else {
        k_invert_all(m->denominators, blocks, &m->work);
    }
}

/* Within a group's stage, takes each block through one that neither reads nor writes items. */
K_FUNCTION NAME_OUTLINED void k_each_block(k_curve_memory *m, size_t blocks, k_block_stage *stage) {
    for (size_t i = 0; i < blocks; i++) {
        const k_block b = {m, &m->slots[i], &m->denominators[i], NULL, 0, 0};
        stage(&b);
    }
}

/* Takes each block of the items start .. end - 1 through a stage. */
K_INLINE void k_each_of_job(k_curve_memory *m, const NAME_job *job, size_t start, size_t end,
                            k_block_stage *stage) {
    k_block b = {m, m->slots, m->denominators, job, start, K_LANES};
    for (; b.at < end; b.at += K_LANES, b.slot++, b.denominator++) {
        b.lanes = NAME_MIN(K_LANES, end - b.at);
        stage(&b);
    }
}

/* Takes each group of blocks through three stages, of which the last two may be NULL. Unless they
 * use a method, they leave alone all from `state` to `digits`. */
K_INLINE void k_in_groups_inline(void *memory, const NAME_job *job, size_t first, size_t count,
                                 k_block_stage *before, k_group_stage *together,
                                 k_block_stage *after, int uses_method) {
    k_curve_memory *m = (k_curve_memory *)memory;
    const size_t end = first + count;
    const size_t used = NAME_MIN(K_GROUP, K_BLOCKS(count));
    for (size_t start = first; start < end; start += (size_t)K_GROUP * K_LANES) {
        const size_t items = NAME_MIN((size_t)K_GROUP * K_LANES, end - start);
        k_each_of_job(m, job, start, start + items, before);
        if (together) {
            together(m, K_BLOCKS(items));
        }
        if (after) {
            k_each_of_job(m, job, start, start + items, after);
        }
    }
    if (uses_method) {
        NAME_wipe(m, offsetof(k_curve_memory, slots) + used * sizeof(k_slot));
    } else {
        NAME_wipe(m, offsetof(k_curve_memory, state));
        NAME_wipe(m->slots, used * sizeof(k_slot));
    }
    NAME_wipe(m->denominators, used * sizeof(k_denominator));
}

/* For stages that dwarf a call. Inlined, each would be optimised once more in its routine. */
K_FUNCTION NAME_OUTLINED void k_in_groups(void *memory, const NAME_job *job, size_t first,
                                          size_t count, k_block_stage *before,
                                          k_group_stage *together, k_block_stage *after) {
    k_in_groups_inline(memory, job, first, count, before, together, after, 1);
}

K_FUNCTION void k_read_point(k_pair *point, const k_block *b, size_t input) {
    const uint8_t *x = b->job->in[input] + b->at * NAME_POINT_BYTES + 1;
    k_pack(&point->x, x, NAME_POINT_BYTES, b->lanes, &b->m->work.scratch);
    k_pack(&point->y, x + NAME_FIELD_BYTES, NAME_POINT_BYTES, b->lanes, &b->m->work.scratch);
}

/* Reads a point, and makes its x the denominator. */
K_FUNCTION void k_read_uncompressed(const k_block *b) {
    k_read_point(&b->slot->point, b, 0);
    k_copy(&b->denominator->value, &b->slot->point.x);
}

K_FUNCTION NAME_OUTLINED void k_read_scalars(const k_block *b, size_t input) {
    k_scalars_pack(&b->slot->scalars, b->job->in[input] + b->at * NAME_SCALAR_BYTES,
                   NAME_SCALAR_BYTES, b->lanes);
}

/* Writes a scalar as a method wants it, on K_DIGIT_BYTES. Both are big-endian. */
typedef void k_recoder(uint8_t *digits, const uint8_t *scalar);

K_INLINE void k_read_digits(const k_block *b, size_t input, k_recoder *recode) {
    for (size_t i = 0; i < b->lanes; i++) {
        recode(b->m->digits + i * K_DIGIT_BYTES,
               b->job->in[input] + (b->at + i) * NAME_SCALAR_BYTES);
    }
    k_scalars_pack(&b->slot->scalars, b->m->digits, K_DIGIT_BYTES, b->lanes);
}

/* Bits above the order's count as zero. */
K_INLINE k_mask k_bit_or_zero(const k_scalars *scalars, size_t i) {
    return i < NAME_ORDER_BITS ? k_scalar_bit(scalars, i) : k_mask_none();
}

/* Writes the slot's point as 04 || x || y. */
K_FUNCTION void k_write_affine(const k_block *b) {
    uint8_t *out = b->job->out + b->at * NAME_POINT_BYTES;
    k_scratch *s = &b->m->work.scratch;
    k_unpack(out + 1, NAME_POINT_BYTES, b->lanes, &b->slot->point.x, s);
    k_unpack(out + 1 + NAME_FIELD_BYTES, NAME_POINT_BYTES, b->lanes, &b->slot->point.y, s);
    for (size_t i = 0; i < b->lanes; i++) {
        out[i * NAME_POINT_BYTES] = 4;
    }
}

/* The same for a point over the block's denominator. Infinity, with denominator 0, becomes (0, 0).
 */
K_FUNCTION void k_write_projective(const k_block *b) {
    k_pair *point = &b->slot->point;
    k_mul(&point->x, &point->x, &b->denominator->inverse, &b->m->work.scratch);
    if (b->job->only_x) {
        uint8_t *x = b->job->out + b->at * NAME_POINT_BYTES + 1;
        k_unpack(x, NAME_POINT_BYTES, b->lanes, &point->x, &b->m->work.scratch);
        return;
    }
    k_mul(&point->y, &point->y, &b->denominator->inverse, &b->m->work.scratch);
    k_write_affine(b);
}
