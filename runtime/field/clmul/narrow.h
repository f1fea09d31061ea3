/* Elements of one or two words, which go from items to items without leaving the registers. */

#include "field/clmul/items.h"

#define K_IS_NARROW

#ifdef k_pick_bytes
K_INLINE k_vector k_swap_bytes(k_vector x) {
    static const uint64_t reversed[2] = {0x0001020304050607U, 0x08090a0b0c0d0e0fU};
    k_vector control;
    K_STEP(control, k_two_words(reversed)); /* or clang merges shuffles into several more */
    return k_pick_bytes(x, control);
}
#endif

#if (defined(k_pick_bytes) || defined(k_swap_bytes)) && NAME_CPU_IS_LITTLE_ENDIAN &&               \
    NAME_BASE_BYTES == 8 * K_WORDS && K_WORDS >= K_SPAN

K_INLINE k_vector k_order_bytes(k_vector x) {
#if K_SPAN == 2
    return NAME_LITTLE_ENDIAN ? x : k_swap_words(k_swap_bytes(x));
#else
    return NAME_LITTLE_ENDIAN ? x : k_swap_bytes(x);
#endif
}

/* Items of whole words are vectors as they stand, in an order of lanes that a store undoes. */
K_INLINE void k_gather_block(k_element *r, const uint8_t *in) {
    k_vector x;
    NAME_MEMCPY(&x, in, sizeof x);
#if K_VECTORS == 1
    r->v[0] = k_order_bytes(x);
#else
    k_vector y;
    NAME_MEMCPY(&y, in + sizeof x, sizeof y);
    r->v[!NAME_LITTLE_ENDIAN] = k_order_bytes(k_low(x, y));
    r->v[NAME_LITTLE_ENDIAN] = k_order_bytes(k_high(x, y));
#endif
}

K_INLINE void k_scatter_block(uint8_t *out, const k_element *a) {
#if K_VECTORS == 1
    const k_vector x = k_order_bytes(a->v[0]);
#else
    const k_vector first = k_order_bytes(a->v[!NAME_LITTLE_ENDIAN]);
    const k_vector second = k_order_bytes(a->v[NAME_LITTLE_ENDIAN]);
    const k_vector x = k_low(first, second);
    const k_vector y = k_high(first, second);
    NAME_MEMCPY(out + sizeof x, &y, sizeof y);
#endif
    NAME_MEMCPY(out, &x, sizeof x);
}

#else

K_INLINE void k_gather_block(k_element *r, const uint8_t *in) {
    k_gather(r, in, NAME_BASE_BYTES, K_LANES);
}

K_INLINE void k_scatter_block(uint8_t *out, const k_element *a) {
    k_scatter(out, NAME_BASE_BYTES, K_LANES, (const uint8_t *)a);
}

#endif

K_INLINE void k_load_block(k_element *r, const uint8_t *in) {
    k_gather_block(r, in);
    k_order_bits(r);
    k_inward(r);
}

K_INLINE void k_store_block(uint8_t *out, const k_element *a) {
    k_element x;
    k_canonical(&x, a);
    k_outward(&x);
    k_order_bits(&x);
    k_scatter_block(out, &x);
}
