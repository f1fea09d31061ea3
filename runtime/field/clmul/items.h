/* What needs an element's one true value: tests and bytes. */

#include "NAME_order.h"
#include "field/clmul/elements.h"

/* The one representative of a; and an item, to the kernel's basis and back. */
K_INLINE void k_canonical(k_base_element *r, const k_base_element *a);
K_INLINE void k_inward(k_base_element *a);
K_INLINE void k_outward(k_base_element *a);

K_INLINE k_mask k_base_is_zero(const k_base_element *a) {
    k_base_element x;
    k_vector any = k_zero();
    k_canonical(&x, a);
    K_EACH(i, K_VECTORS) { any = k_or(any, x.v[i]); }
#if K_SPAN == 2
    any = k_or(any, k_swap_words(any));
#endif
    return k_mask_not(k_mask_nonzero(any));
}

/* Set where a has an odd number of terms in common with a public constant. */
K_INLINE k_mask k_base_parity(const k_base_element *a, const uint64_t *words) {
    k_base_element x;
    k_vector sum = k_zero();
    k_canonical(&x, a);
    K_EACH(i, K_VECTORS) { sum = k_xor(sum, k_and(x.v[i], k_broadcast(words, i))); }
#if K_SPAN == 2
    sum = k_xor(sum, k_swap_words(sum));
#endif
#if K_WORD_BITS == 64
    sum = k_xor(sum, k_shift_left(sum, 32));
#endif
    sum = k_xor(sum, k_shift_left(sum, 16));
    sum = k_xor(sum, k_shift_left(sum, 8));
    sum = k_xor(sum, k_shift_left(sum, 4));
    sum = k_xor(sum, k_shift_left(sum, 2));
    sum = k_xor(sum, k_shift_left(sum, 1));
    return k_mask_of_bits(k_shift_right(sum, K_WORD_BITS - 1));
}

/* Word i of an item. The top word of a long item is cut from a whole one. */
K_INLINE k_word k_item_word(const uint8_t *item, size_t bytes, size_t i) {
    const size_t low = K_WORD_BYTES * i;
    if (low + K_WORD_BYTES <= bytes) {
        return (k_word)NAME_load_part(item, bytes, low, K_WORD_BYTES);
    }
    if (low >= bytes) {
        return 0;
    }
    if (bytes < K_WORD_BYTES) {
        return (k_word)NAME_load_part(item, bytes, 0, bytes);
    }
    const k_word whole = (k_word)NAME_load_part(item, bytes, bytes - K_WORD_BYTES, K_WORD_BYTES);
    return whole >> (K_WORD_BITS - 8 * (bytes % K_WORD_BYTES)) % K_WORD_BITS;
}

/* From words in registers. gcc would store them, and its wide load would wait for the stores. */
K_INLINE k_vector k_join_words(const k_word *words) {
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__)
    typedef k_word k_listed __attribute__((vector_size(sizeof(k_vector))));
    const k_listed listed = {K_LISTED(words)};
    return (k_vector)listed;
#else
    return k_load_words(words);
#endif
}

/* Word i of each of `count` items, and zero in the other lanes. */
K_INLINE k_vector k_gather_word(const uint8_t *in, size_t bytes, size_t stride, size_t count,
                                size_t i) {
    k_word words[K_LANES];
    K_EACH(lane, K_LANES) {
        words[lane] = lane < count ? k_item_word(in + lane * stride, bytes, i) : 0;
    }
    return K_SPAN == 2 ? k_splat(words[0]) : k_join_words(words);
}

#define K_SWAP_BITS(x, bits, low)                                                                  \
    x = k_or(k_shift_left(k_and(x, k_splat(low)), bits),                                           \
             k_and(k_shift_right(x, bits), k_splat(low)))

/* Between the items' order of the bits in a byte and ours. */
K_INLINE void k_order_bits(k_base_element *a) {
    if (!NAME_MIRRORED_BITS) {
        return;
    }
    K_EACH(i, K_VECTORS) {
#if defined(k_mirror_bytes)
        a->v[i] = k_mirror_bytes(a->v[i]);
#elif defined(k_pick_bytes)
        static const uint64_t mirrored[4] = {0x0e060a020c040800U, 0x0f070b030d050901U,
                                             0xe060a020c0408000U, 0xf070b030d0509010U};
        const k_vector nibble = k_splat(0x0f0f0f0f0f0f0f0fU);
        const k_vector high = k_and(k_shift_right(a->v[i], 4), nibble);
        a->v[i] = k_or(k_pick_bytes(k_two_words(mirrored), high),
                       k_pick_bytes(k_two_words(mirrored + 2), k_and(a->v[i], nibble)));
#else
        K_SWAP_BITS(a->v[i], 1, 0x5555555555555555U);
        K_SWAP_BITS(a->v[i], 2, 0x3333333333333333U);
        K_SWAP_BITS(a->v[i], 4, 0x0f0f0f0f0f0f0f0fU);
#endif
    }
}

K_INLINE void k_gather(k_base_element *r, const uint8_t *in, size_t stride, size_t count) {
    K_EACH(i, K_VECTORS) {
#if K_SPAN == 2
        const k_word words[2] = {k_item_word(in, NAME_BASE_BYTES, 2 * i),
                                 k_item_word(in, NAME_BASE_BYTES, 2 * i + 1)};
        (void)stride, (void)count;
        r->v[i] = k_join_words(words);
#else
        r->v[i] = k_gather_word(in, NAME_BASE_BYTES, stride, count, i);
#endif
    }
}

K_INLINE void k_scatter(uint8_t *out, size_t stride, size_t count, const uint8_t *words) {
    for (size_t lane = 0; lane < count; lane++, out += stride) {
        K_EACH(i, K_WORDS) {
            const size_t width = NAME_MIN(K_WORD_BYTES, NAME_BASE_BYTES - K_WORD_BYTES * i);
            k_word word = 0;
            NAME_MEMCPY(&word, words + K_WORD_BYTES * (i * K_LANES + lane), K_WORD_BYTES);
            NAME_store_part(out, NAME_BASE_BYTES, K_WORD_BYTES * i, width, word);
        }
    }
}

/* The same on a whole block. */
#if defined(k_load_strided) && NAME_BASE_BYTES >= 16

/* These move two words of each item at once. The top pair's 16 bytes overlap the next lower. */
#define K_PAIRS ((K_WORDS + 1) / 2)

K_INLINE size_t k_overlap(size_t pair) {
    return pair + 1 == K_PAIRS ? 16 * (pair + 1) - NAME_BASE_BYTES : 0;
}

K_INLINE size_t k_pair_place(size_t pair) {
    const size_t low = 16 * pair - k_overlap(pair);
    return NAME_LITTLE_ENDIAN ? low : NAME_BASE_BYTES - 16 - low;
}

/* Between the items' order of a pair's bytes and ours, with zeros in place of the overlap. */
K_INLINE k_vector k_order_pair(k_vector x, size_t pair, int is_leaving) {
    static const uint64_t orders[2][6] = {
        {~0ULL, ~0ULL, 0x08090a0b0c0d0e0fU, 0x0001020304050607U, ~0ULL, ~0ULL},
        {~0ULL, ~0ULL, 0x0706050403020100U, 0x0f0e0d0c0b0a0908U, ~0ULL, ~0ULL}};
    const size_t first =
        NAME_LITTLE_ENDIAN && is_leaving ? 16 - k_overlap(pair) : 16 + k_overlap(pair);
    return k_pick_bytes(x, k_two_words((const uint8_t *)orders[NAME_LITTLE_ENDIAN] + first));
}

K_INLINE void k_gather_all(k_base_element *r, const uint8_t *in, size_t stride) {
    K_EACH(i, K_PAIRS) {
        const uint8_t *at = in + k_pair_place(i);
        const k_vector even = k_order_pair(k_load_strided(at, 2 * stride), i, 0);
#if K_SPAN == 2
        r->v[i] = even;
#else
        const k_vector odd = k_order_pair(k_load_strided(at + stride, 2 * stride), i, 0);
        r->v[NAME_MIN(2 * i + 1, K_WORDS - 1)] = k_high(even, odd); /* a lone word replaces it */
        r->v[2 * i] = k_low(even, odd);
#endif
    }
}

K_INLINE void k_scatter_all(uint8_t *out, size_t stride, const k_base_element *a) {
    K_EACH(step, K_PAIRS) {
        const size_t i = K_PAIRS - 1 - step;
        uint8_t *at = out + k_pair_place(i);
#if K_SPAN == 2
        const k_vector even = k_order_pair(a->v[i], i, 1);
#else
        const k_vector high = a->v[NAME_MIN(2 * i + 1, K_WORDS - 1)];
        const k_vector even = k_order_pair(k_low(a->v[2 * i], high), i, 1);
        const k_vector odd = k_order_pair(k_high(a->v[2 * i], high), i, 1);
        k_store_strided(at + stride, 2 * stride, odd);
#endif
        k_store_strided(at, 2 * stride, even);
    }
}

#else

K_INLINE void k_gather_all(k_base_element *r, const uint8_t *in, size_t stride) {
    k_gather(r, in, stride, K_LANES);
}

K_INLINE void k_scatter_all(uint8_t *out, size_t stride, const k_base_element *a) {
    k_scatter(out, stride, K_LANES, (const uint8_t *)a);
}

#endif

/* A block is never empty, so one lane needs no count. */
#define K_USED(count) (K_LANES == 1 ? 1 : (count))

/* Reads `count` items that are `stride` bytes apart, modulo the field's polynomial. */
K_FUNCTION void k_base_pack(k_base_element *r, const uint8_t *in, size_t stride, size_t count,
                            k_base_scratch *s) {
    k_base_element x;
    (void)s;
    if (K_USED(count) == K_LANES) {
        k_gather_all(&x, in, stride);
    } else {
        k_gather(&x, in, stride, count);
    }
    k_order_bits(&x);
    k_inward(&x);
    k_base_copy(r, &x);
}

K_FUNCTION void k_base_unpack(uint8_t *out, size_t stride, size_t count, const k_base_element *a,
                              k_base_scratch *s) {
    k_canonical((k_base_element *)(void *)s->v, a);
    k_outward((k_base_element *)(void *)s->v);
    k_order_bits((k_base_element *)(void *)s->v);
    if (K_USED(count) == K_LANES) {
        k_scatter_all(out, stride, (const k_base_element *)(void *)s->v);
    } else {
        k_scatter(out, stride, count, (const uint8_t *)s->v);
    }
}
