/* A coefficient as a linear map. Its products come reduced, so a total is an element. */

#include "base/totals"

typedef k_element k_total;
typedef k_map k_factor;

K_INLINE void k_repeat_item(k_element *r, const uint8_t *item, k_scratch *s) {
    (void)s;
    K_EACH(i, K_PLANES) { r->v[i] = k_splat_byte(item[NAME_LITTLE_ENDIAN ? i : K_PLANES - 1 - i]); }
    k_inward(r);
}

#ifdef K_HAS_QUICK_PRODUCT
/* The products by the powers of z are the matrix's columns, and one more step transposes them. */
K_INLINE void k_as_factor(k_factor *r, const k_element *a, k_scratch *s) {
    const uint64_t diagonal = 0x0102040810204080U;
    k_element columns;
    columns.v[0] = k_splat(diagonal & ~(uint64_t)0 << (64 - 8 * NAME_BASE_DEGREE));
    k_mul(&columns, a, &columns, s);
    r->part[0] = k_affine(k_splat(diagonal), columns.v[0]);
}
#else
/* Inlined in a loop, the larger one would have all its constants hoisted onto the stack. */
#if K_PLANES == 2
#define K_ON_FACTORS K_FUNCTION NAME_NOINLINE
#else
#define K_ON_FACTORS K_INLINE
#endif

/* The map is linear in the coefficient too, so it is a masked sum of constant ones. */
K_ON_FACTORS void k_as_factor(k_factor *r, const k_element *a, k_scratch *s) {
    k_vector sum[K_MAP_PARTS];
    k_vector bits = k_shift_left(a->v[K_PLANES - 1], (0U - NAME_BASE_DEGREE) % 8);
    (void)s;
    K_EACH(i, K_MAP_PARTS) { sum[i] = k_zero(); }
    K_EACH(step, NAME_BASE_DEGREE) {
        const uint64_t *words = k_powers_of_z[NAME_BASE_DEGREE - 1 - step];
        const k_mask is_set = k_hidden(k_top_mask(bits));
        K_EACH(i, K_MAP_PARTS) { sum[i] = k_xor(sum[i], k_and(is_set, K_PART(words, i))); }
        bits = NAME_BASE_DEGREE - step == 9 ? a->v[0] : k_add_bytes(bits, bits);
    }
    K_EACH(i, K_MAP_PARTS) { r->part[i] = sum[i]; }
}
#endif

K_INLINE void k_clear(k_total *total) {
    K_EACH(i, K_PLANES) { total->v[i] = k_zero(); }
}

K_INLINE void k_accumulate(k_total *total, const k_element *a, const k_element *b, k_scratch *s) {
    k_element product;
    k_mul(&product, a, b, s);
    k_add(total, total, &product);
}

K_INLINE void k_accumulate_by(k_total *total, const k_factor *factor, const k_element *a,
                              k_scratch *s) {
    (void)s;
    k_add_image(total, factor, a, NAME_BASE_DEGREE);
}

K_INLINE void k_reduce(k_element *r, const k_total *total, k_scratch *s) {
    (void)s;
    k_copy(r, total);
}
