/* Carry-less products from integer ones, on operands with three holes after each bit to take the
 * carries (Pornin, "Faster Complete Formulas for the GLS254 Binary Curve", sections 6 and 7). Each
 * replaces a pair of words by their product, the low word first. */

#include "kernel/sizes"

#define K_FOURTHS(type, i) ((type)((uint64_t)0x1111111111111111U << (i)))

/* The bits 4k + c of a product, among carries. They are right where under 16 terms meet. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot take them */
#define K_CLASS(times, x, y, c)                                                                    \
    (times(x##0, y[c]) ^ times(x##1, y[((c) + 3) % 4]) ^ times(x##2, y[((c) + 2) % 4]) ^           \
     times(x##3, y[((c) + 1) % 4]))
#define K_HOLES(times, x, y)                                                                       \
    ((K_CLASS(times, x, y, 0) & K_FOURTHS(uint64_t, 0)) |                                          \
     (K_CLASS(times, x, y, 1) & K_FOURTHS(uint64_t, 1)) |                                          \
     (K_CLASS(times, x, y, 2) & K_FOURTHS(uint64_t, 2)) |                                          \
     (K_CLASS(times, x, y, 3) & K_FOURTHS(uint64_t, 3)))
#define K_PARTS(type, x, y)                                                                        \
    const type x##0 = (x)&K_FOURTHS(type, 0);                                                      \
    const type x##1 = (x)&K_FOURTHS(type, 1);                                                      \
    const type x##2 = (x)&K_FOURTHS(type, 2);                                                      \
    const type x##3 = (x)&K_FOURTHS(type, 3);                                                      \
    const type y##_parts[4] = {(y)&K_FOURTHS(type, 0), (y)&K_FOURTHS(type, 1),                     \
                               (y)&K_FOURTHS(type, 2), (y)&K_FOURTHS(type, 3)}
#define K_LOW_PRODUCT(x, y) ((uint64_t)(x) * (y))
/* NOLINTEND(bugprone-macro-parentheses) */

K_INLINE uint64_t k_holes(uint32_t x, uint32_t y) {
    K_PARTS(uint32_t, x, y);
    return K_HOLES(K_LOW_PRODUCT, x, y_parts);
}

K_INLINE void k_holes32(uint32_t *pair) {
    const uint64_t product = k_holes(pair[0], pair[1]);
    pair[0] = (uint32_t)product;
    pair[1] = (uint32_t)(product >> 32);
}

/* By Karatsuba's formula, from products of 32 bits. */
K_INLINE void k_holes_by_halves(uint64_t *pair) {
    const uint64_t x = pair[0];
    const uint64_t y = pair[1];
    const uint64_t low = k_holes((uint32_t)x, (uint32_t)y);
    const uint64_t high = k_holes((uint32_t)(x >> 32), (uint32_t)(y >> 32));
    const uint64_t middle = k_holes((uint32_t)(x ^ x >> 32), (uint32_t)(y ^ y >> 32)) ^ low ^ high;
    pair[0] = low ^ middle << 32;
    pair[1] = high ^ middle >> 32;
}

#if NAME_BUILDS_MUL128
#define K_HIGH_PRODUCT(x, y) ((uint64_t)(__extension__(unsigned __int128)(x) * (y) >> 64))

/* Sixteen terms could meet, so the lowest four bits of x go apart. They just fit y's holes. */
K_INLINE void k_holes64(uint64_t *pair) {
    const uint64_t few = pair[0] & 15;
    const uint64_t x = pair[0] ^ few;
    const uint64_t y = pair[1];
    K_PARTS(uint64_t, x, y);
    pair[0] = K_HOLES(K_LOW_PRODUCT, x, y_parts) ^ few * y_parts[0] ^ few * y_parts[1] ^
              few * y_parts[2] ^ few * y_parts[3];
    pair[1] = K_HOLES(K_HIGH_PRODUCT, x, y_parts) ^ K_HIGH_PRODUCT(few, y_parts[1]) ^
              K_HIGH_PRODUCT(few, y_parts[2]) ^ K_HIGH_PRODUCT(few, y_parts[3]);
}
#else
#define k_holes64 k_holes_by_halves
#endif

/* In one loop the masks are loaded once, and the code stays short. */
K_FUNCTION NAME_NOINLINE void k_products(k_vector *pairs, const k_vector *end) {
    do {
        k_pair_product(pairs);
        pairs += 2;
    } while (pairs != end);
}
