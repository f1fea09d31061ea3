/* A shuffle kernel's types, and the linear maps that all its arithmetic rests on. */

#include "base/layout"
#include "field/masks.h"

#define K_IS_NARROW

/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is being declared */
#define K_EACH(i, count) NAME_UNROLL for (size_t i = 0; i < (count); i++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
    k_vector v[K_PLANES];
} k_element;

typedef k_element k_scratch;

/* With AVX-512 enabled, a compiler that saw how a mask is made could mask a load by it. */
K_INLINE k_mask k_hidden(k_mask mask) {
#if NAME_HAS_ASM && defined(__AVX512F__) && !defined(NAME_NO_PINS)
    __asm__("" : "+v"(mask));
#endif
    return mask;
}

K_INLINE void k_copy(k_element *r, const k_element *a) {
    K_EACH(i, K_PLANES) { r->v[i] = a->v[i]; }
}

K_INLINE void k_set(k_element *r, const uint64_t *words) {
    K_EACH(i, K_PLANES) { r->v[i] = k_splat_byte(words[0] >> 8 * i); }
}

K_INLINE void k_add(k_element *r, const k_element *a, const k_element *b) {
    K_EACH(i, K_PLANES) { r->v[i] = k_xor(a->v[i], b->v[i]); }
}

/* a where the mask is set, and b elsewhere. */
K_INLINE void k_select(k_element *r, k_mask mask, const k_element *a, const k_element *b) {
    mask = k_hidden(mask);
    K_EACH(i, K_PLANES) { r->v[i] = k_xor(b->v[i], k_and(mask, k_xor(a->v[i], b->v[i]))); }
}

K_INLINE k_mask k_is_zero(const k_element *a) {
    const k_vector any = k_or(a->v[0], a->v[K_PLANES - 1]);
    const k_vector low = k_splat_byte(0x7f);
    return k_mask_not(k_top_mask(k_or(any, k_add_bytes(k_and(any, low), low))));
}

/* Set where a has an odd number of terms in common with a public constant. */
K_INLINE k_mask k_parity(const k_element *a, const uint64_t *words) {
    k_vector sum = k_zero();
    K_EACH(i, K_PLANES) { sum = k_xor(sum, k_and(a->v[i], k_splat_byte(words[0] >> 8 * i))); }
    sum = k_xor(sum, k_shift_left(sum, 4));
    sum = k_xor(sum, k_shift_left(sum, 2));
    return k_top_mask(k_xor(sum, k_shift_left(sum, 1)));
}

/* A linear map has a matrix, or a table for each nibble, for each byte out and byte in. */
#ifdef k_affine
#define K_MAP_PARTS ((size_t)K_PLANES * K_PLANES)
#define K_PART(words, i) k_splat((words)[i])
#else
#define K_MAP_PARTS ((size_t)2 * K_PLANES * K_PLANES)
#define K_PART(words, i) k_two_words((words) + 2 * (i))
#endif

typedef struct {
    k_vector part[K_MAP_PARTS];
} k_map;

/* Adds what the low `bits` of byte x give to one byte of an image. `pair` numbers the two. */
K_INLINE k_vector k_map_byte(k_vector sum, const k_map *map, size_t pair, k_vector x, size_t bits) {
#ifdef k_affine
    (void)bits;
    return k_xor(sum, k_affine(x, map->part[pair]));
#else
    const k_vector nibble = k_splat_byte(0x0f);
    const k_vector high = k_and(k_shift_right(x, 4), nibble);
    sum = k_xor(sum, k_pick_bytes(map->part[2 * pair], k_and(x, nibble)));
    return bits > 4 ? k_xor(sum, k_pick_bytes(map->part[2 * pair + 1], high)) : sum;
#endif
}

/* Adds the image of a, which has at most so many bits. */
K_INLINE void k_add_image(k_element *sum, const k_map *map, const k_element *a, size_t bits) {
    K_EACH(to, K_PLANES) {
        K_EACH(from, K_PLANES) {
            sum->v[to] =
                k_map_byte(sum->v[to], map, K_PLANES * to + from, a->v[from], bits - 8 * from);
        }
    }
}

/* The image under a constant map. */
K_INLINE void k_apply(k_element *r, const uint64_t *words, const k_element *a, size_t bits) {
    k_map map;
    k_element image;
    K_EACH(i, K_MAP_PARTS) { map.part[i] = K_PART(words, i); }
    K_EACH(i, K_PLANES) { image.v[i] = k_zero(); }
    k_add_image(&image, &map, a, bits);
    k_copy(r, &image);
}
