/* Sums of carry-less products, and the coefficients that multiply whole rows. */

#include "base/totals"

typedef struct {
    k_vector v[K_TOTAL_VECTORS];
} k_base_total;

typedef k_base_element k_base_factor;

#ifdef K_IS_NARROW
#define K_ON_TOTALS K_INLINE
#else
#define K_ON_TOTALS K_FUNCTION NAME_NOINLINE
#endif

K_ON_TOTALS void k_base_repeat_item(k_base_element *r, const uint8_t *item, k_base_scratch *s) {
    (void)s;
#if K_SPAN == 2
    k_gather(r, item, 0, 1);
#else
    K_EACH(i, K_VECTORS) { r->v[i] = k_splat(k_item_word(item, NAME_BASE_BYTES, i)); }
#endif
    k_order_bits(r);
    k_inward(r);
}

K_INLINE void k_base_as_factor(k_base_factor *r, const k_base_element *a, k_base_scratch *s) {
    (void)s;
    k_base_copy(r, a);
}

K_ON_TOTALS void k_base_clear(k_base_total *total) {
    K_EACH(i, K_TOTAL_VECTORS) { total->v[i] = k_zero(); }
}

K_ON_TOTALS void k_base_accumulate(k_base_total *total, const k_base_element *a,
                                   const k_base_element *b, k_base_scratch *s) {
    (void)s;
    k_words_accumulate(total->v, a->v, b->v, total->v);
}

K_INLINE void k_base_accumulate_by(k_base_total *total, const k_base_factor *factor,
                                   const k_base_element *a, k_base_scratch *s) {
    k_base_accumulate(total, factor, a, s);
}

K_ON_TOTALS void k_base_reduce(k_base_element *r, const k_base_total *total, k_base_scratch *s) {
    (void)s;
    k_words_reduce(r->v, total->v);
}
