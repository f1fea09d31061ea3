/* Flags and scalars, with a word of each item in its lane. */

#include "field/clmul/items.h"

/* From a byte, 0 or 1, for each of `count` items. */
K_INLINE k_mask k_mask_pack(const uint8_t *flags, size_t count) {
    return k_mask_of_bits(k_gather_word(flags, 1, 1, count, 0));
}

K_INLINE void k_mask_unpack(uint8_t *flags, k_mask mask, size_t count) {
    k_word words[K_VECTOR_WORDS];
    NAME_MEMCPY(words, &mask, sizeof words);
    size_t used = K_USED(count);
    for (size_t lane = 0; lane < used && lane < K_LANES; lane++) {
        flags[lane] = (uint8_t)(words[lane] & 1);
    }
}

#define K_SCALAR_WORDS ((K_SCALAR_BYTES + K_WORD_BYTES - 1) / K_WORD_BYTES)

typedef struct {
    k_vector word[K_SCALAR_WORDS];
} k_scalars;

K_INLINE void k_scalars_pack(k_scalars *r, const uint8_t *in, size_t bytes, size_t count) {
    K_EACH(i, K_SCALAR_WORDS) { r->word[i] = k_gather_word(in, bytes, bytes, count, i); }
}

K_INLINE k_mask k_scalar_bit(const k_scalars *scalars, size_t i) {
    const k_word bit = (k_word)1 << i % K_WORD_BITS;
    return k_mask_nonzero(k_and(scalars->word[i / K_WORD_BITS], k_splat(bit)));
}
