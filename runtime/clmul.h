/* A carry-less kernel's types, masks and word-by-word operations. Included once a kernel. */

#define K_VECTORS ((NAME_BASE_WORDS + K_SPAN - 1) / K_SPAN)
#define K_VECTOR_WORDS (K_LANES * K_SPAN)

#if defined(__clang__)
#define K_UNROLLED _Pragma("unroll")
#elif defined(__GNUC__) && __GNUC__ >= 8
#define K_UNROLLED _Pragma("GCC unroll 16")
#else
#define K_UNROLLED
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is being declared */
#define K_EACH(i, count) K_UNROLLED for (size_t i = 0; i < (count); i++)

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
} k_element;

typedef union {
    uint64_t word[K_VECTORS * K_VECTOR_WORDS];
    k_element element;
} k_words;

typedef struct {
    k_vector v[2 * K_VECTORS];
} k_scratch;

/* All ones or all zeros, in each word of an element. */
typedef k_vector k_mask;

/* From words that are 0 or 1. A compiler that saw how a mask is made could branch on it. */
K_INLINE k_mask k_mask_of_bits(k_vector bits) {
#if NAME_HAS_ASM && defined(K_REGISTER) && !defined(NAME_NO_PINS)
    __asm__("" : K_REGISTER(bits));
    return k_subtract(k_zero(), bits);
#else
    volatile k_vector hidden = bits;
    const k_vector same = hidden;
    return k_subtract(k_zero(), same);
#endif
}

K_INLINE k_mask k_mask_nonzero(k_vector x) {
    return k_mask_of_bits(k_shift_right(k_or(x, k_subtract(k_zero(), x)), 63));
}

K_INLINE k_mask k_mask_none(void) { return k_zero(); }

K_INLINE k_mask k_mask_differ(k_mask x, k_mask y) { return k_xor(x, y); }

K_INLINE k_mask k_mask_both(k_mask x, k_mask y) { return k_and(x, y); }

K_INLINE k_mask k_mask_not(k_mask x) { return k_xor(x, k_splat(~(uint64_t)0)); }

K_INLINE k_vector k_load_words(const uint64_t *words) {
    k_vector x;
    memcpy(&x, words, sizeof x);
    return x;
}

/* Vector i of the element that has these NAME_BASE_WORDS words in every lane. */
K_INLINE k_vector k_broadcast(const uint64_t *words, size_t i) {
#if K_SPAN == 2
    return 2 * i + 1 < NAME_BASE_WORDS ? k_load_words(words + 2 * i)
                                       : k_low(k_splat(words[2 * i]), k_zero());
#else
    return k_splat(words[i]);
#endif
}

/* Word i of each element, in all the words that the element has in a vector. */
K_INLINE k_vector k_word_of(const k_element *a, size_t i) {
#if K_SPAN == 2
    return i % 2 ? k_high(a->v[i / 2], a->v[i / 2]) : k_low(a->v[i / 2], a->v[i / 2]);
#else
    return a->v[i];
#endif
}

K_INLINE void k_copy(k_element *r, const k_element *a) {
    K_EACH(i, K_VECTORS) { r->v[i] = a->v[i]; }
}

K_INLINE void k_set(k_element *r, const uint64_t *words) {
    K_EACH(i, K_VECTORS) { r->v[i] = k_broadcast(words, i); }
}

K_INLINE void k_add(k_element *r, const k_element *a, const k_element *b) {
    K_EACH(i, K_VECTORS) { r->v[i] = k_xor(a->v[i], b->v[i]); }
}

/* a where the mask is set, and b elsewhere. */
K_INLINE void k_select(k_element *r, k_mask mask, const k_element *a, const k_element *b) {
    K_EACH(i, K_VECTORS) { r->v[i] = k_xor(b->v[i], k_and(mask, k_xor(a->v[i], b->v[i]))); }
}

#define K_MOVE_BITS(x, shift, bits, keep) x = k_and(k_or(x, shift(x, bits)), k_splat(keep))

/* The square of each word's low half. */
K_INLINE k_vector k_spread(k_vector x) {
    x = k_and(x, k_splat(0xffffffffU));
    K_MOVE_BITS(x, k_shift_left, 16, 0x0000ffff0000ffffU);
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
    K_MOVE_BITS(x, k_shift_right, 16, 0xffffffffU);
    return x;
}

#define K_ROW_WORDS (NAME_BASE_WORDS + NAME_BASE_WORDS % 2)

/* A linear map: the sum of row i for each term z^i of a reduced a. It reads every row. */
K_FUNCTION void k_apply_rows(k_element *r, const k_element *a, const uint64_t *rows) {
    k_element sum;
    K_EACH(i, K_VECTORS) { sum.v[i] = k_zero(); }
    for (size_t word = 0; word < NAME_BASE_WORDS; word++) {
        k_vector bits = k_word_of(a, word);
        for (size_t left = NAME_MIN(64, NAME_BASE_DEGREE - 64 * word); left > 0; left--) {
            const k_mask mask = k_mask_of_bits(k_and(bits, k_splat(1)));
            K_EACH(i, K_VECTORS) {
                const k_vector row = K_SPAN == 2 ? k_load_words(rows + 2 * i) : k_splat(rows[i]);
                sum.v[i] = k_xor(sum.v[i], k_and(mask, row));
            }
            bits = k_shift_right(bits, 1);
            rows += K_ROW_WORDS;
        }
    }
    k_copy(r, &sum);
}
