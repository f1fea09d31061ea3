/* Between big-endian items and bitsliced vectors. Included once a bitsliced kernel.
 *
 * Items are cut into words of K_TILE bits. The same word of every item fills K_TILE vectors, in
 * which each K_TILE-bit lane is a square bit matrix; all of them are transposed at once. */

#define K_TILE_BYTES (K_TILE / 8)
#define K_TILES(bytes) (((bytes) + K_TILE_BYTES - 1) / K_TILE_BYTES)

/* Exchanges the high `bits` of each pair of fields in x with the low ones in y. */
#define K_EXCHANGE(x, y, bits)                                                                     \
    do {                                                                                           \
        const k_vector low = k_splat((~(uint64_t)0 / (((uint64_t)1 << (bits)) + 1)));              \
        const k_vector moved = k_and(k_xor(k_shift_right(x, bits), y), low);                       \
        (y) = k_xor(y, moved);                                                                     \
        (x) = k_xor(x, k_shift_left(moved, bits));                                                 \
    } while (0)

/* Two stages for each load and store. */
#define K_TWO_STAGES(v, bits)                                                                      \
    for (size_t base = 0; base < K_TILE; base += (size_t)4 * (bits)) {                             \
        for (k_vector *p = (v) + base; p < (v) + base + (bits); p++) {                             \
            k_vector x0 = p[0];                                                                    \
            k_vector x1 = p[bits];                                                                 \
            k_vector x2 = p[(size_t)2 * (bits)];                                                   \
            k_vector x3 = p[(size_t)3 * (bits)];                                                   \
            K_EXCHANGE(x0, x1, bits);                                                              \
            K_EXCHANGE(x2, x3, bits);                                                              \
            K_EXCHANGE(x0, x2, 2 * (bits));                                                        \
            K_EXCHANGE(x1, x3, 2 * (bits));                                                        \
            p[0] = x0;                                                                             \
            p[bits] = x1;                                                                          \
            p[(size_t)2 * (bits)] = x2;                                                            \
            p[(size_t)3 * (bits)] = x3;                                                            \
        }                                                                                          \
    }

K_FUNCTION void k_transpose(k_vector *v) {
    K_TWO_STAGES(v, 1)
#if K_TILE >= 16
    K_TWO_STAGES(v, 4)
#endif
#if K_TILE == 64
    K_TWO_STAGES(v, 16)
#elif K_TILE != 16
    for (size_t i = 0; i < K_TILE / 2; i++) {
        K_EXCHANGE(v[i], v[i + K_TILE / 2], K_TILE / 2);
    }
#endif
}

K_INLINE void k_gather_tile(k_vector *tile, const uint8_t *in, size_t bytes, size_t stride,
                            size_t count) {
    uint8_t *words = (uint8_t *)tile;
    for (size_t i = 0; i < count; i++) {
        const k_tile_word word = (k_tile_word)NAME_load_big(in + i * stride, bytes);
        memcpy(words + i * K_TILE_BYTES, &word, K_TILE_BYTES);
    }
    memset(words + count * K_TILE_BYTES, 0, (K_LANES - count) * K_TILE_BYTES);
    k_transpose(tile);
}

K_INLINE void k_scatter_tile(uint8_t *out, k_vector *tile, size_t bytes, size_t stride,
                             size_t count) {
    k_transpose(tile);
    for (size_t i = 0; i < count; i++) {
        k_tile_word word = 0;
        memcpy(&word, (const uint8_t *)tile + i * K_TILE_BYTES, K_TILE_BYTES);
        NAME_store_big(out + i * stride, word, bytes);
    }
}

K_INLINE void k_gather(k_vector *v, const uint8_t *in, size_t bytes, size_t stride, size_t count) {
    for (; bytes >= K_TILE_BYTES; bytes -= K_TILE_BYTES, v += K_TILE) {
        k_gather_tile(v, in + bytes - K_TILE_BYTES, K_TILE_BYTES, stride, count);
    }
    if (bytes) {
        k_gather_tile(v, in, bytes, stride, count);
    }
}

/* Reads `count` items that are `stride` bytes apart, modulo the field's polynomial. */
K_FUNCTION void k_pack(k_element *r, const uint8_t *in, size_t stride, size_t count, k_scratch *s) {
    static const uint16_t lower_terms[] = NAME_LOWER_TERMS;
    k_gather(s->v, in, NAME_BASE_BYTES, stride, count);
    for (size_t excess = 8 * NAME_BASE_BYTES - NAME_BASE_DEGREE; excess-- > 0;) {
        for (size_t i = 0; i < sizeof lower_terms / sizeof lower_terms[0]; i++) {
            k_vector *term = s->v + excess + lower_terms[i];
            *term = k_xor(*term, s->v[excess + NAME_BASE_DEGREE]);
        }
    }
    k_copy(r, (const k_element *)(const void *)s->v);
}

K_FUNCTION void k_unpack(uint8_t *out, size_t stride, size_t count, const k_element *a,
                         k_scratch *s) {
    k_vector *v = s->v;
    size_t bytes = NAME_BASE_BYTES;
    k_copy((k_element *)(void *)v, a);
    memset(v + NAME_BASE_DEGREE, 0,
           (K_TILES(NAME_BASE_BYTES) * K_TILE - NAME_BASE_DEGREE) * sizeof *v);
    for (; bytes >= K_TILE_BYTES; bytes -= K_TILE_BYTES, v += K_TILE) {
        k_scatter_tile(out + bytes - K_TILE_BYTES, v, K_TILE_BYTES, stride, count);
    }
    if (bytes) {
        k_scatter_tile(out, v, bytes, stride, count);
    }
}

#ifdef NAME_SCALAR_BYTES
/* Item i ends up in word i % K_TILE_WORDS of a vector, at bit i / K_TILE_WORDS. */
#define K_TILE_WORDS (K_LANES / K_TILE)

K_FUNCTION k_mask k_mask_pack(const uint8_t *flags, size_t count) {
    k_tile_word words[K_TILE_WORDS] = {0};
    k_mask mask;
    for (size_t i = 0; i < count; i++) {
        words[i % K_TILE_WORDS] |= (k_tile_word)((k_tile_word)flags[i] << i / K_TILE_WORDS);
    }
    memcpy(&mask, words, sizeof mask);
    return mask;
}

K_FUNCTION void k_mask_unpack(uint8_t *flags, k_mask mask, size_t count) {
    k_tile_word words[K_TILE_WORDS];
    memcpy(words, &mask, sizeof mask);
    for (size_t i = 0; i < count; i++) {
        flags[i] = (uint8_t)(words[i % K_TILE_WORDS] >> i / K_TILE_WORDS & 1);
    }
}

typedef struct {
    k_vector bit[K_TILES(K_SCALAR_BYTES) * K_TILE];
} k_scalars;

K_INLINE void k_scalars_pack(k_scalars *r, const uint8_t *in, size_t bytes, size_t count) {
    k_gather(r->bit, in, bytes, bytes, count);
}

K_INLINE k_mask k_scalar_bit(const k_scalars *scalars, size_t i) { return scalars->bit[i]; }
#endif
