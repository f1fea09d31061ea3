/* A linear map is stored by diagonals, so that it takes only rotations and constant masks: a word
 * is rotated by 0 to 7 bits before the masks, and by whole bytes after them. The table has a tile
 * for each pair of words in and pair of words out. Each of a tile's 64 steps has four masks, from
 * word to word: 0 to 0, 1 to 1, 0 to 1 and 1 to 0. */

#include "field/clmul/elements.h"

#define K_WORD_PAIRS (((size_t)NAME_BASE_WORDS + 1) / 2)
#define K_MAP_WORDS (256 * K_WORD_PAIRS * K_WORD_PAIRS)

#if K_WORD_BITS == 64
#define K_TILE_STEP K_STEP
#define K_TILE_FENCE K_FENCE
#else
#define K_TILE_STEP(r, x) r = x
#define K_TILE_FENCE K_TILE_STEP
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `k` starts the names of a kind of vector */
#define K_ROTATED(k, x, by) k## xor (k##shift_left(x, by), k##shift_right(x, 64 - (by)))
#define K_TILE_FUNCTION(k, load)                                                                   \
    K_INLINE k##vector k_apply_tile(k##vector x, const uint64_t *masks) {                          \
        const k##vector turned[8] = {x,                                                            \
                                     K_ROTATED(k, x, 1),                                           \
                                     K_ROTATED(k, x, 2),                                           \
                                     K_ROTATED(k, x, 3),                                           \
                                     K_ROTATED(k, x, 4),                                           \
                                     K_ROTATED(k, x, 5),                                           \
                                     K_ROTATED(k, x, 6),                                           \
                                     K_ROTATED(k, x, 7)};                                          \
        k##vector sum = k##zero();                                                                 \
        K_EACH(byte, 8) {                                                                          \
            k##vector part = k##zero();                                                            \
            K_EACH(bit, 7) {                                                                       \
                part = k## xor                                                                     \
                       (part, k## and (turned[bit + 1], load(masks + 32 * byte + 4 * bit + 4)));   \
            }                                                                                      \
            K_TILE_STEP(part, k## xor (part, k## and (turned[0], load(masks + 32 * byte))));       \
            K_TILE_FENCE(sum, byte ? k## xor (K_ROTATED(k, sum, 8), part) : part);                 \
        }                                                                                          \
        return sum;                                                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef k_two_way_of
K_INLINE k_two_way_vector k_load_masks(const uint64_t *masks) {
    k_two_way_vector x;
    NAME_MEMCPY(&x, masks, sizeof x);
    return x;
}
K_TILE_FUNCTION(k_two_way_, k_load_masks)
#elif K_WORD_BITS == 32
/* Two words stand for one of the table's. */
typedef uint64_t k_long_vector;
#define k_long_zero() 0
#define k_long_xor(x, y) ((x) ^ (y))
#define k_long_and(x, y) ((x) & (y))
#define k_long_shift_left(x, by) ((x) << (by))
#define k_long_shift_right(x, by) ((x) >> (by))
K_TILE_FUNCTION(k_long_, *)
#else
K_INLINE k_vector k_load_masks(const uint64_t *masks) {
    return K_SPAN == 2 ? k_load_words(masks) : k_splat(*masks);
}
K_TILE_FUNCTION(k_, k_load_masks)
#endif

#define K_MAPPED ((NAME_BASE_WORDS + K_SPAN - 1) / K_SPAN) /* parts of an element */

/* Adds what part `from` of an element, x, gives to part `to` of its image. */
K_INLINE void k_map_part(k_vector *sum, const k_vector *x, size_t from, size_t to,
                         const uint64_t *map) {
    const uint64_t *tile = map + 256 * (K_SPAN * from / 2 * K_WORD_PAIRS + K_SPAN * to / 2);
#ifdef k_two_way_of
    const k_two_way_vector both = k_apply_tile(k_two_way_of(x[from], x[from]), tile);
    sum[to] = k_xor(sum[to], k_xor(k_two_way_first(both), k_swap_words(k_two_way_second(both))));
#elif K_SPAN == 2
    const k_vector straight = k_apply_tile(x[from], tile);
    sum[to] = k_xor(sum[to], k_xor(straight, k_swap_words(k_apply_tile(x[from], tile + 2))));
#else
    tile += 2 * ((from ^ to) % 2) + from % 2;
#if K_WORD_BITS == 64
    sum[to] = k_xor(sum[to], k_apply_tile(x[from], tile));
#else
    const uint64_t high = 2 * from + 1 < K_WORDS ? x[2 * from + 1] : 0;
    const uint64_t image = k_apply_tile(high << 32 | x[2 * from], tile);
    sum[2 * to] ^= (k_word)image;
    if (2 * to + 1 < K_WORDS) {
        sum[2 * to + 1] ^= (k_word)(image >> 32);
    }
#endif
#endif
}

/* A linear map of a, which is reduced unless the table has rows for all its bits. It reads the
 * whole table. */
K_FUNCTION NAME_NOINLINE void k_apply_map(k_base_element *r, const k_base_element *a,
                                          const uint64_t *map) {
    k_base_element sum;
    K_EACH(i, K_VECTORS) { sum.v[i] = k_zero(); }
    for (size_t from = 0; from < K_MAPPED; from++) {
        for (size_t to = 0; to < K_MAPPED; to++) {
            k_map_part(sum.v, a->v, from, to, map);
        }
    }
    k_base_copy(r, &sum);
}
