/* A coefficient as a linear map. Its products come reduced, so a total is an element. */

#include "base/totals"

typedef k_base_element k_base_total;
typedef k_map k_base_factor;

K_INLINE void k_base_repeat_item(k_base_element *r, const uint8_t *item, k_base_scratch *s) {
    (void)s;
    K_EACH(i, K_PLANES) { r->v[i] = k_splat_byte(item[NAME_LITTLE_ENDIAN ? i : K_PLANES - 1 - i]); }
    k_inward(r);
}

#ifdef K_HAS_QUICK_PRODUCT
/* The products by the powers of z are the matrix's columns, and one more step transposes them. */
K_INLINE void k_base_as_factor(k_base_factor *r, const k_base_element *a, k_base_scratch *s) {
    const uint64_t diagonal = 0x0102040810204080U;
    k_base_element columns;
    columns.v[0] = k_splat(diagonal & ~(uint64_t)0 << (64 - 8 * NAME_BASE_DEGREE));
    k_base_mul(&columns, a, &columns, s);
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
K_ON_FACTORS void k_base_as_factor(k_base_factor *r, const k_base_element *a, k_base_scratch *s) {
    k_vector sum[K_MAP_PARTS];
    k_vector bits = k_shift_left(a->v[K_PLANES - 1], (0U - NAME_BASE_DEGREE) % 8);
    (void)s;
    K_EACH(i, K_MAP_PARTS) { sum[i] = k_zero(); }
    K_EACH(step, NAME_BASE_DEGREE) {
        const uint64_t *words = k_powers_of_z[NAME_BASE_DEGREE - 1 - step];
        const k_mask is_set = k_top_mask(bits);
        K_EACH(i, K_MAP_PARTS) { sum[i] = k_xor(sum[i], k_and(is_set, K_PART(words, i))); }
        bits = NAME_BASE_DEGREE - step == 9 ? a->v[0] : k_add_bytes(bits, bits);
    }
    K_EACH(i, K_MAP_PARTS) { r->part[i] = sum[i]; }
}
#endif

K_INLINE void k_base_clear(k_base_total *total) {
    K_EACH(i, K_PLANES) { total->v[i] = k_zero(); }
}

K_INLINE void k_base_accumulate(k_base_total *total, const k_base_element *a,
                                const k_base_element *b, k_base_scratch *s) {
    k_base_element product;
    k_base_mul(&product, a, b, s);
    k_base_add(total, total, &product);
}

K_INLINE void k_base_accumulate_by(k_base_total *total, const k_base_factor *factor,
                                   const k_base_element *a, k_base_scratch *s) {
    (void)s;
    k_add_image(total, factor, a, NAME_BASE_DEGREE);
}

K_INLINE void k_base_reduce(k_base_element *r, const k_base_total *total, k_base_scratch *s) {
    (void)s;
    k_base_copy(r, total);
}
