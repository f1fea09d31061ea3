/* Sums of bitsliced products, and the coefficients that multiply whole rows. */

#include "base/elements"
#include "base/totals"

typedef struct {
    k_vector v[K_TOTAL_VECTORS];
} k_base_total;

/* A whole block of it would crowd the cache. Each of these is 0 or -1. */
typedef struct {
    int32_t bits[NAME_BASE_DEGREE];
} k_base_factor;

K_INLINE int32_t k_any_lane(const k_vector *x) {
    uint32_t any = 0;
    for (size_t i = 0; i < sizeof *x; i += sizeof any) {
        uint32_t word = 0;
        NAME_MEMCPY(&word, (const uint8_t *)x + i, sizeof word);
        any |= word;
    }
    return (int32_t)NAME_opaque(0 - NAME_is_nonzero(any));
}

K_SWEEP void k_base_repeat_item(k_base_element *r, const uint8_t *item, k_base_scratch *s) {
    k_base_pack(r, item, NAME_FIELD_BYTES, 1, s);
    for (size_t i = 0; i < NAME_BASE_DEGREE; i++) {
        r->v[i] = k_splat((uint64_t)(int64_t)k_any_lane(&r->v[i]));
    }
}

K_SWEEP void k_base_as_factor(k_base_factor *r, const k_base_element *a, k_base_scratch *s) {
    (void)s;
    for (size_t i = 0; i < NAME_BASE_DEGREE; i++) {
        NAME_MEMCPY(&r->bits[i], &a->v[i], sizeof r->bits[i]);
    }
}

K_SWEEP void k_base_clear(k_base_total *total) { NAME_MEMSET(total, 0, sizeof *total); }

K_FUNCTION NAME_NOINLINE void k_base_accumulate(k_base_total *total, const k_base_element *a,
                                                const k_base_element *b, k_base_scratch *s) {
    const k_vector *term = k_term(a, b, s);
    for (size_t i = 0; i < K_TOTAL_VECTORS; i++) {
        total->v[i] = k_xor(total->v[i], term[i]);
    }
}

K_FUNCTION NAME_NOINLINE void k_base_accumulate_by(k_base_total *total, const k_base_factor *factor,
                                                   const k_base_element *a, k_base_scratch *s) {
    k_base_element *b = (k_base_element *)(void *)(s->v + K_SCRATCH_VECTORS - NAME_BASE_DEGREE);
    for (size_t i = 0; i < NAME_BASE_DEGREE; i++) {
        b->v[i] = k_splat((uint64_t)(int64_t)factor->bits[i]);
    }
    k_base_accumulate(total, a, b, s);
}

K_SWEEP void k_base_reduce(k_base_element *r, const k_base_total *total, k_base_scratch *s) {
    k_reduce_vectors(r, total->v, s);
}
