/* A carry-less kernel's types, masks and word-by-word operations. */

#include "base/layout"
#include "field/masks.h"

#define K_WORD_BYTES sizeof(k_word)
#define K_VECTORS ((K_WORDS + K_SPAN - 1) / K_SPAN)
#define K_VECTOR_WORDS (K_LANES * K_SPAN)

#if defined(__clang__)
#define K_UNROLLED _Pragma("unroll")
#elif defined(__GNUC__) && __GNUC__ >= 8
#define K_UNROLLED _Pragma("GCC unroll 16")
#else
#define K_UNROLLED
#endif
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is being declared */
#define K_LOOP(i, count) for (size_t i = 0; i < (count); i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The small profile unrolls only what every formula runs, and only on few words. */
#if NAME_PROFILE_SMALL
#define K_EACH K_LOOP
#else
#define K_EACH(i, count) K_UNROLLED K_LOOP(i, count)
#endif
#if K_VECTORS <= 4
#define K_EACH_VECTOR(i) K_UNROLLED K_LOOP(i, K_VECTORS)
#else
#define K_EACH_VECTOR(i) K_EACH(i, K_VECTORS)
#endif

/* Pins emit no instruction. A step cannot be regrouped, and a fence also keeps its place. */
#if NAME_HAS_ASM && defined(K_REGISTER) && !defined(NAME_NO_PINS)
#define K_STEP(r, x)                                                                               \
    r = x;                                                                                         \
    __asm__("" : K_REGISTER(r))
#define K_FENCE(r, x)                                                                              \
    r = x;                                                                                         \
    __asm__ __volatile__("" : K_REGISTER(r) : : "memory")
#else
#define K_STEP(r, x) r = x
#define K_FENCE(r, x) r = x
#endif

typedef struct {
    k_vector v[K_VECTORS];
} k_base_element;

typedef union {
    k_word word[K_VECTORS * K_VECTOR_WORDS];
    k_base_element element;
} k_words;

typedef struct {
    k_vector v[2 * K_VECTORS];
} k_base_scratch;

/* From words that are 0 or 1. A compiler that saw how a mask is made could branch on it. */
K_INLINE k_mask k_mask_of_bits(k_vector bits) {
#if NAME_HAS_ASM && defined(K_REGISTER) && !defined(NAME_NO_PINS)
    __asm__("" : K_REGISTER(bits));
    return k_subtract(k_zero(), bits);
#elif defined(k_pair_product)
    /* clang 14 crashes at -O1 on Armv7 if this goes through a volatile of 64 bits. */
    return k_subtract(k_zero(), (k_vector)NAME_opaque((uint32_t)bits));
#elif defined(_MSC_VER) && !NAME_HAS_ASM
    /* Its vectors are unions, which C++ cannot copy from a volatile. */
    const volatile uint64_t hidden = 0;
    const uint64_t zero = hidden;
    return k_subtract(k_zero(), k_xor(bits, k_splat(zero)));
#else
    volatile k_vector hidden = bits;
    const k_vector same = hidden;
    return k_subtract(k_zero(), same);
#endif
}

K_INLINE k_mask k_mask_nonzero(k_vector x) {
    return k_mask_of_bits(k_shift_right(k_or(x, k_subtract(k_zero(), x)), K_WORD_BITS - 1));
}

K_INLINE k_vector k_load_words(const k_word *words) {
    k_vector x;
    NAME_MEMCPY(&x, words, sizeof x);
    return x;
}

/* Constants and tables have words of 64 bits, here `stride` apart. This is the kernel's word i. */
K_INLINE k_word k_word_of(const uint64_t *words, size_t stride, size_t i) {
#if K_WORD_BITS == 64
    return words[i * stride];
#else
    return (k_word)(i % 2 ? words[i / 2 * stride] >> 32 : words[i / 2 * stride]);
#endif
}

/* Vector i of the element that has these NAME_BASE_WORDS words in every lane. */
K_INLINE k_vector k_broadcast(const uint64_t *words, size_t i) {
#if K_SPAN == 2
    return 2 * i + 1 < NAME_BASE_WORDS ? k_load_words(words + 2 * i)
                                       : k_low(k_splat(words[2 * i]), k_zero());
#else
    return k_splat(k_word_of(words, 1, i));
#endif
}

K_INLINE void k_base_copy(k_base_element *r, const k_base_element *a) {
    K_EACH(i, K_VECTORS) {
        r->v[i] = a->v[i];
#if NAME_PROFILE_SMALL
        NAME_KEEP_LOOP();
#endif
    }
}

K_INLINE void k_base_set(k_base_element *r, const uint64_t *words) {
    K_EACH(i, K_VECTORS) { r->v[i] = k_broadcast(words, i); }
}

K_INLINE void k_base_add(k_base_element *r, const k_base_element *a, const k_base_element *b) {
    K_EACH_VECTOR(i) { r->v[i] = k_xor(a->v[i], b->v[i]); }
}

/* a where the mask is set, and b elsewhere. */
K_INLINE void k_base_select(k_base_element *r, k_mask mask, const k_base_element *a,
                            const k_base_element *b) {
    K_EACH_VECTOR(i) { r->v[i] = k_xor(b->v[i], k_and(mask, k_xor(a->v[i], b->v[i]))); }
}

#define K_LOW_HALF (((uint64_t)1 << K_WORD_BITS / 2) - 1)
#define K_MOVE_BITS(x, shift, bits, keep) x = k_and(k_or(x, shift(x, bits)), k_splat(keep))

/* The square of each word's low half. */
K_INLINE k_vector k_spread(k_vector x) {
    x = k_and(x, k_splat(K_LOW_HALF));
#if K_WORD_BITS == 64
    K_MOVE_BITS(x, k_shift_left, 16, 0x0000ffff0000ffffU);
#endif
    K_MOVE_BITS(x, k_shift_left, 8, 0x00ff00ff00ff00ffU);
    K_MOVE_BITS(x, k_shift_left, 4, 0x0f0f0f0f0f0f0f0fU);
    K_MOVE_BITS(x, k_shift_left, 2, 0x3333333333333333U);
    K_MOVE_BITS(x, k_shift_left, 1, 0x5555555555555555U);
    return x;
}

/* Each word's even bits, side by side in its low half. */
K_INLINE k_vector k_even_bits(k_vector x) {
    x = k_and(x, k_splat(0x5555555555555555U));
    K_MOVE_BITS(x, k_shift_right, 1, 0x3333333333333333U);
    K_MOVE_BITS(x, k_shift_right, 2, 0x0f0f0f0f0f0f0f0fU);
    K_MOVE_BITS(x, k_shift_right, 4, 0x00ff00ff00ff00ffU);
    K_MOVE_BITS(x, k_shift_right, 8, 0x0000ffff0000ffffU);
#if K_WORD_BITS == 64
    K_MOVE_BITS(x, k_shift_right, 16, K_LOW_HALF);
#endif
    return x;
}
