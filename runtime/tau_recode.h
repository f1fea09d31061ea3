/* Turns a scalar into regular tau-adic digits, in constant time. Included once a kernel.
 *
 * A number r0 + r1 tau is two integers in two's complement, and a product by a constant is a
 * matrix. A digit has `squarings` bits: u stands for the odd v = 2u + 1 - 2^squarings. */

#include "NAME_scalar.h"

#define K_TAU_LIMBS (K_TAU_BITS / NAME_LIMB_BITS)
#define K_TAU_FRACTION (K_TAU_SHIFT / NAME_LIMB_BITS) /* the limbs below a quotient's point */
#define K_TAU_SPARE_BITS 9 /* of a limb, into which a step's products can grow */
#define K_TAU_MOST_ALPHAS 256
#define K_XSZ(point) &(point)[0], &(point)[1], &(point)[2] /* as the tau-adic steps take it */

typedef struct {
    NAME_limb part[2][K_TAU_LIMBS];
} k_tau_number;

typedef struct {
    size_t squarings;
    size_t length;
    int root;       /* what tau is congruent to */
    int step[2][2]; /* divides by tau^(w - 1) and multiplies by 2^squarings */
    uint64_t alphas[K_TAU_MOST_ALPHAS / 4]; /* two bytes each, with 128 added to both */
    NAME_limb reciprocal[2][K_TAU_FRACTION + K_TAU_LIMBS];
    k_tau_number less_modulus[2];
} k_tau_recoding;

/* sum += a * b, on `limbs` limbs. */
K_INLINE void k_tau_add_product(NAME_limb *sum, const NAME_limb *a, size_t a_limbs,
                                const NAME_limb *b, size_t limbs) {
    NAME_UNROLL
    for (size_t i = 0; i < a_limbs; i++) {
        NAME_limb carry = 0;
        NAME_UNROLL
        for (size_t j = 0; j < limbs; j++) {
            if (i + j < limbs) {
                const NAME_two_limbs total = (NAME_two_limbs)a[i] * b[j] + sum[i + j] + carry;
                sum[i + j] = (NAME_limb)total;
                carry = (NAME_limb)(total >> NAME_LIMB_BITS);
            }
        }
    }
}

/* sum += a times the constant c, given as c and c tau. */
K_FUNCTION void k_tau_add_multiple(k_tau_number *sum, const k_tau_number *a,
                                   const k_tau_number *c) {
    for (size_t i = 0; i < 4; i++) {
        k_tau_add_product(sum->part[i / 2], a->part[i % 2], K_TAU_LIMBS, c[i % 2].part[i / 2],
                          K_TAU_LIMBS);
    }
}

K_INLINE NAME_limb k_tau_sign(NAME_limb x) { return NAME_limb_mask(x >> (NAME_LIMB_BITS - 1)); }

K_INLINE void k_tau_widen(k_tau_number *r, const NAME_limb *small) {
    for (size_t p = 0; p < 2; p++) {
        const NAME_limb sign = k_tau_sign(small[p]);
        for (size_t i = 0; i < K_TAU_LIMBS; i++) {
            r->part[p][i] = i ? sign : small[p];
        }
    }
}

/* The quotient is rounded to the parity that the scalar lacks, so the remainder is always odd. */
K_INLINE void k_tau_reduce(k_tau_number *r, const NAME_scalar *k, const k_tau_recoding *c) {
    k_tau_number quotient;
    const NAME_limb odd = k->limb[0] & 1;
    for (size_t p = 0; p < 2; p++) {
        NAME_limb product[K_TAU_FRACTION + K_TAU_LIMBS] = {0};
        product[K_TAU_FRACTION - 1] = (NAME_limb)p << (NAME_LIMB_BITS - 1);
        product[K_TAU_FRACTION] = p ? 0 : odd;
        k_tau_add_product(product, k->limb, NAME_LIMBS, c->reciprocal[p],
                          K_TAU_FRACTION + K_TAU_LIMBS);
        for (size_t i = 0; i < K_TAU_LIMBS; i++) {
            quotient.part[p][i] = product[K_TAU_FRACTION + i];
            r->part[p][i] = p || i >= NAME_LIMBS ? 0 : k->limb[i % NAME_LIMBS];
        }
    }
    quotient.part[0][0] = (quotient.part[0][0] | 1) ^ odd;
    k_tau_add_multiple(r, &quotient, c->less_modulus);
}

/* The two bytes of alpha_v, from a pass over them all. */
K_INLINE NAME_limb k_tau_alpha(NAME_limb u, const k_tau_recoding *c) {
    uint64_t halves[K_TAU_MOST_ALPHAS / 8];
    const uint64_t *words = c->alphas;
    NAME_UNROLL
    for (size_t bit = c->squarings - 1; bit >= 2; bit--, words = halves) {
        const uint64_t mask = (uint64_t)(int64_t)(int32_t)NAME_limb_mask(u >> bit & 1);
        const size_t half = (size_t)1 << (bit - 2);
        for (size_t i = 0; i < half; i++) {
            halves[i] = words[i] ^ (mask & (words[i] ^ words[i + half]));
        }
    }
    NAME_limb x = (NAME_limb)words[0];
    x ^= NAME_limb_mask(u >> 1 & 1) & (x ^ (NAME_limb)(words[0] >> 32));
    return x ^ (NAME_limb_mask(u & 1) & (x ^ x >> 16));
}

K_INLINE void k_tau_step(NAME_limb *r, NAME_limb r0, NAME_limb r1, const k_tau_recoding *c) {
    for (size_t p = 0; p < 2; p++) {
        r[p] = r0 * (NAME_limb)c->step[0][p] + r1 * (NAME_limb)c->step[1][p];
    }
}

/* Takes the lowest digit off a number that fits single limbs. The last digit is all that is left.
 */
K_INLINE NAME_limb k_tau_peel(NAME_limb *r, int is_last, const k_tau_recoding *c) {
    const NAME_limb bound = (NAME_limb)1 << c->squarings;
    const NAME_limb top = (NAME_limb)1 << (NAME_LIMB_BITS - 1);
    const NAME_limb u = (r[0] + r[1] * (NAME_limb)c->root) >> 1 & (bound - 1);
    const NAME_limb alpha = k_tau_alpha(u, c);
    k_tau_step(r, r[0] + 128 - (alpha & 255), r[1] + 128 - (alpha >> 8 & 255), c);
    for (size_t p = 0; p < 2; p++) {
        r[p] = ((r[p] + top) >> c->squarings) - (top >> c->squarings);
    }
    return is_last ? u ^ bound >> 1 : u;
}

/* Moves a number's lowest `bits` bits to `low`, and leaves the rest shifted down. */
K_INLINE void k_tau_split(NAME_limb *low, k_tau_number *high, const k_tau_number *r, size_t bits) {
    for (size_t p = 0; p < 2; p++) {
        const NAME_limb *part = r->part[p];
        NAME_limb above = k_tau_sign(part[K_TAU_LIMBS - 1]);
        for (size_t i = K_TAU_LIMBS; i-- > 0; above = part[i]) {
            high->part[p][i] = part[i] >> bits | above << (NAME_LIMB_BITS - bits);
        }
        low[p] = part[0] & (((NAME_limb)1 << bits) - 1);
    }
}

/* A run of digits depends only on the low bits, so the high ones catch up once after each run. */
K_INLINE void k_tau_recode(uint8_t *digits, const NAME_scalar *k, const k_tau_recoding *c) {
    const size_t run = (NAME_LIMB_BITS - K_TAU_SPARE_BITS) / c->squarings;
    k_tau_number r;
    k_tau_number high;
    k_tau_number catch_up[2];
    for (size_t p = 0; p < 2; p++) {
        NAME_limb power[2] = {0, 0};
        power[p] = 2;
        NAME_UNROLL
        for (size_t i = 0; i < run; i++) {
            k_tau_step(power, power[0], power[1], c);
        }
        k_tau_widen(&catch_up[p], power);
    }
    k_tau_reduce(&r, k, c);
    memset(digits, 0, K_DIGIT_BYTES);
    for (size_t first = 0; first < c->length; first += run) {
        NAME_limb low[2];
        k_tau_split(low, &high, &r, run * c->squarings + 1);
        for (size_t i = first; i < NAME_MIN(first + run, c->length); i++) {
            const size_t at = i * c->squarings;
            const NAME_limb bits = k_tau_peel(low, i + 1 == c->length, c) << at % 8;
            digits[K_DIGIT_BYTES - 1 - at / 8] |= (uint8_t)bits;
            digits[K_DIGIT_BYTES - 2 - at / 8] |= (uint8_t)(bits >> 8);
        }
        k_tau_widen(&r, low);
        k_tau_add_multiple(&r, &high, catch_up);
    }
}

/* Gives the table's index for digit i, and returns where that digit is negative. */
K_INLINE k_mask k_tau_digit(k_mask *index, const k_scalars *digits, size_t i, size_t squarings) {
    const k_mask minus = k_mask_not(k_scalar_bit(digits, (i + 1) * squarings - 1));
    for (size_t bit = 0; bit + 1 < squarings; bit++) {
        index[bit] = k_mask_differ(minus, k_scalar_bit(digits, i * squarings + bit));
    }
    return minus;
}
