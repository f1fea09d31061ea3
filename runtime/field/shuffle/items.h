/* Between items and planes of bytes. */

#include "field/shuffle/elements.h"

/* From the items' order of bits, and modulo the polynomial. */
K_INLINE void k_inward(k_element *a) {
    if (NAME_MIRRORED_BITS) {
        k_apply(a, k_map_mirror, a, (size_t)8 * K_PLANES);
    }
    if (NAME_BASE_DEGREE < 8 * K_PLANES) {
        k_apply(a, k_map_remainder, a, (size_t)8 * K_PLANES);
    }
}

/* From vectors as they lie in memory, in an order of lanes that `k_to_items` undoes. */
K_INLINE void k_from_items(k_element *a) {
#if K_PLANES == 2
    static const uint64_t evens_first[2] = {0x0e0c0a0806040200U, 0x0f0d0b0907050301U};
    const k_vector x = k_pick_bytes(a->v[0], k_two_words(evens_first));
    const k_vector y = k_pick_bytes(a->v[1], k_two_words(evens_first));
    a->v[!NAME_LITTLE_ENDIAN] = k_low(x, y);
    a->v[NAME_LITTLE_ENDIAN] = k_high(x, y);
#endif
    k_inward(a);
}

K_INLINE void k_to_items(k_element *r, const k_element *a) {
    k_copy(r, a);
    if (NAME_MIRRORED_BITS) {
        k_apply(r, k_map_mirror, r, NAME_BASE_DEGREE);
    }
#if K_PLANES == 2
    const k_vector first = r->v[!NAME_LITTLE_ENDIAN];
    const k_vector second = r->v[NAME_LITTLE_ENDIAN];
    r->v[0] = k_zip0(first, second);
    r->v[1] = k_zip1(first, second);
#endif
}

K_INLINE k_vector k_load_bytes(const void *in) {
    k_vector x;
    NAME_MEMCPY(&x, in, sizeof x);
    return x;
}

K_INLINE void k_load_block(k_element *r, const uint8_t *in) {
    K_EACH(i, K_PLANES) { r->v[i] = k_load_bytes(in + i * K_LANES); }
    k_from_items(r);
}

K_INLINE void k_store_block(uint8_t *out, const k_element *a) {
    k_element x;
    k_to_items(&x, a);
    K_EACH(i, K_PLANES) {
        const k_vector stored = x.v[i];
        NAME_MEMCPY(out + i * K_LANES, &stored, sizeof stored);
    }
}

/* Reads `count` items, modulo the field's polynomial. Only a tower's have gaps between them. */
K_FUNCTION void k_pack(k_element *r, const uint8_t *in, size_t stride, size_t count, k_scratch *s) {
    const size_t bytes = count * stride;
#ifdef k_load_part
    if (bytes < K_LANES) {
        const k_vector part = k_load_part(in, bytes);
        r->v[K_PLANES - 1] = k_zero();
        r->v[0] = part;
        k_from_items(r);
        return;
    }
#endif
    if (count < K_LANES) {
        K_EACH(i, K_PLANES) { s->v[i] = k_zero(); }
        in = (const uint8_t *)NAME_MEMCPY(s, in, bytes);
    }
    k_load_block(r, in);
}

K_FUNCTION void k_unpack(uint8_t *out, size_t stride, size_t count, const k_element *a,
                         k_scratch *s) {
    const size_t bytes = count * stride;
    if (count == K_LANES) {
        k_store_block(out, a);
        return;
    }
    k_to_items(s, a);
#ifdef k_store_part
    if (bytes < K_LANES) {
        k_store_part(out, bytes, s->v[0]);
        return;
    }
#endif
    NAME_MEMCPY(out, s, bytes);
}
