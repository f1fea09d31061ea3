/* A carry-less product of words from NEON's products of bytes (Camara, Gouvea, Lopez and Dahab,
 * "Fast Software Polynomial Multiplication on ARM Processors Using the NEON Engine"). */

#include "kernel/sizes"

K_INLINE uint8x16_t k_byte_products(poly8x8_t x, poly8x8_t y) {
    return vreinterpretq_u8_p16(vmull_p8(x, y));
}

/* The products of the bytes that are k places apart, each moved to its place in the result. */
#define K_APART(k) k_byte_products(x, vext_p8(y, y, k))
#define K_BOTH_APART(k) veorq_u8(K_APART(k), k_byte_products(vext_p8(x, x, k), y))
#define K_TURNED(products, k) vextq_u8(products, products, 16 - (k))

/* Those that went round the end of an operand lie in the k bytes at each end, a word astray. */
K_INLINE uint8x16_t k_astray(uint8x16_t turned, unsigned k) {
    const uint64_t low = ((uint64_t)1 << 8 * k) - 1;
    return vandq_u8(turned, vcombine_u8(vcreate_u8(low), vcreate_u8(low << (64 - 8 * k))));
}

K_INLINE k_vector k_bytewise(uint64x1_t left, uint64x1_t right) {
    const poly8x8_t x = vreinterpret_p8_u64(left);
    const poly8x8_t y = vreinterpret_p8_u64(right);
    const uint8x16_t apart[4] = {K_BOTH_APART(1), K_BOTH_APART(2), K_BOTH_APART(3), K_APART(4)};
    const uint8x16_t one = K_TURNED(apart[0], 1);
    const uint8x16_t two = K_TURNED(apart[1], 2);
    const uint8x16_t three = K_TURNED(apart[2], 3);
    const uint8x16_t four = K_TURNED(apart[3], 4);
    const uint8x16_t all = veorq_u8(veorq_u8(one, two), veorq_u8(three, four));
    const uint8x16_t astray = veorq_u8(veorq_u8(k_astray(one, 1), k_astray(two, 2)),
                                       veorq_u8(k_astray(three, 3), k_astray(four, 4)));
    const uint8x16_t moved = veorq_u8(astray, K_TURNED(astray, 8));
    return vreinterpretq_u64_u8(veorq_u8(veorq_u8(all, k_byte_products(x, y)), moved));
}

/* A square has no products of different bytes. */
K_INLINE k_vector k_square_bytewise(uint64x1_t word) {
    const poly8x8_t x = vreinterpret_p8_u64(word);
    return vreinterpretq_u64_u8(k_byte_products(x, x));
}
