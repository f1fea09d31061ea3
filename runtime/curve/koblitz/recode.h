/* Turns a scalar into regular tau-adic digits, in constant time.
 *
 * A number r0 + r1 tau is two integers in two's complement, and a product by a constant is a
 * matrix. A digit has `squarings` bits: u stands for the odd v = 2u + 1 - 2^squarings. */

#include "NAME_scalar.h"
#include "kernel/sizes"

#define K_TAU_LIMBS (K_TAU_BITS / NAME_LIMB_BITS)
#define K_TAU_FRACTION (K_TAU_SHIFT / NAME_LIMB_BITS) /* the limbs below a quotient's point */
#define K_TAU_SPARE_BITS 9 /* of a limb, into which a step's products can grow */

/* For initialisers, so that no build divides at run time. */
#define K_CEILING(x, y) (((x) + (y)-1) / (y))
#define K_TAU_RUNS(length, squarings)                                                              \
    K_CEILING(length, (NAME_LIMB_BITS - K_TAU_SPARE_BITS) / (squarings))
#define K_TAU_ALPHA_LIMBS (256 / sizeof(NAME_limb))

typedef struct {
    NAME_limb part[2][K_TAU_LIMBS];
} k_tau_number;

typedef struct {
    size_t squarings;
    size_t length;
    size_t runs;       /* of digits that are peeled together */
    size_t run;        /* the digits of each */
    int root;          /* what tau is congruent to */
    int step[2][2];    /* divides by tau^(w - 1) and multiplies by 2^squarings */
    size_t alpha_bits; /* of each entry of `alphas`, which has half its range added */
    NAME_limb alphas[2][K_TAU_ALPHA_LIMBS];
    NAME_limb reciprocal[2][K_TAU_FRACTION + K_TAU_LIMBS];
    k_tau_number less_modulus[2];
} k_tau_recoding;

/* sum += digit * a, or subtracts it if `flip` is all ones. */
K_INLINE void k_tau_add_row(NAME_limb *sum, const NAME_limb *a, size_t limbs, NAME_limb digit,
                            NAME_limb flip) {
    NAME_limb carry = digit & flip;
    NAME_UNROLL
    for (size_t i = 0; i < limbs; i++) {
        sum[i] = NAME_multiply_add(digit, a[i] ^ flip, sum[i], &carry);
    }
}

/* sum += a * b, on `limbs` limbs. */
K_INLINE void k_tau_add_product(NAME_limb *sum, const NAME_limb *a, size_t a_limbs,
                                const NAME_limb *b, size_t limbs) {
    NAME_UNROLL
    for (size_t i = 0; i < a_limbs; i++) {
        k_tau_add_row(sum + i, b, limbs - i, a[i], 0);
    }
}

K_INLINE NAME_limb k_tau_sign(NAME_limb x) { return NAME_limb_mask(x >> (NAME_LIMB_BITS - 1)); }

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
            r->part[p][i] = p ? 0 : NAME_limb_or_zero(k, i);
        }
    }
    quotient.part[0][0] = (quotient.part[0][0] | 1) ^ odd;
    for (size_t i = 0; i < 4; i++) {
        k_tau_add_product(r->part[i / 2], quotient.part[i % 2], K_TAU_LIMBS,
                          c->less_modulus[i % 2].part[i / 2], K_TAU_LIMBS);
    }
}

/* One part of the alpha for digit u. It selects among all the limbs, and shifts within the last. */
K_INLINE NAME_limb k_tau_alpha(NAME_limb u, size_t p, const k_tau_recoding *c) {
    const NAME_limb at = u * (NAME_limb)c->alpha_bits;
    const NAME_limb half_range = (NAME_limb)1 << (c->alpha_bits - 1);
    const NAME_limb *limbs = c->alphas[p];
    NAME_limb halves[K_TAU_ALPHA_LIMBS / 2];
    size_t bit = c->squarings;
    for (size_t half = (c->alpha_bits << bit) / NAME_LIMB_BITS / 2; half; half /= 2) {
        const NAME_limb mask = NAME_limb_mask(u >> --bit & 1);
        for (size_t i = 0; i < half; i++) {
            halves[i] = limbs[i] ^ (mask & (limbs[i] ^ limbs[i + half]));
        }
        limbs = halves;
    }
    return (limbs[0] >> at % NAME_LIMB_BITS & (2 * half_range - 1)) - half_range;
}

K_INLINE void k_tau_step(NAME_limb *r, NAME_limb r0, NAME_limb r1, const k_tau_recoding *c) {
    for (size_t p = 0; p < 2; p++) {
        r[p] = r0 * (NAME_limb)c->step[0][p] + r1 * (NAME_limb)c->step[1][p];
    }
}

/* Modulo 2^(squarings + 1), the integer that a number is congruent to. */
K_INLINE NAME_limb k_tau_residue(NAME_limb r0, NAME_limb r1, const k_tau_recoding *c) {
    return r0 + r1 * (NAME_limb)c->root;
}

/* Takes its lowest digit u off a number that fits single limbs. Returns the residue of what is
 * left, by a shorter path than the number itself takes. */
K_INLINE NAME_limb k_tau_peel(NAME_limb *r, NAME_limb u, const k_tau_recoding *c) {
    const NAME_limb top = (NAME_limb)1 << (NAME_LIMB_BITS - 1);
    const NAME_limb less[2] = {r[0] - k_tau_alpha(u, 0, c), r[1] - k_tau_alpha(u, 1, c)};
    NAME_limb residue = 0;
    k_tau_step(r, less[0], less[1], c);
    for (size_t p = 0; p < 2; p++) {
        r[p] = ((r[p] + top) >> c->squarings) - (top >> c->squarings);
        residue += less[p] * k_tau_residue((NAME_limb)c->step[p][0], (NAME_limb)c->step[p][1], c);
    }
    return residue >> c->squarings;
}

/* Takes a run of digits off r, and returns their bits. They depend only on its low bits, so the
 * high ones catch up at the end. */
K_INLINE NAME_limb k_tau_peel_run(k_tau_number *r, size_t run, const k_tau_recoding *c) {
    const size_t cut = run * c->squarings + 1;
    NAME_limb bits = 0;
    NAME_limb low[2];
    k_tau_number high;
    for (size_t p = 0; p < 2; p++) {
        const NAME_limb *part = r->part[p];
        NAME_limb above = k_tau_sign(part[K_TAU_LIMBS - 1]);
        for (size_t i = K_TAU_LIMBS; i-- > 0; above = part[i]) {
            high.part[p][i] = part[i] >> cut | above << (NAME_LIMB_BITS - cut);
        }
        low[p] = part[0] & (((NAME_limb)1 << cut) - 1);
    }
    NAME_limb catch_up[2][2] = {{2, 0}, {0, 2}};
    NAME_limb residue = k_tau_residue(low[0], low[1], c);
    NAME_UNROLL
    for (size_t i = 0; i < run; i++) {
        const NAME_limb u = residue >> 1 & (((NAME_limb)1 << c->squarings) - 1);
        bits |= u << i * c->squarings;
        residue = k_tau_peel(low, u, c);
        k_tau_step(catch_up[0], catch_up[0][0], catch_up[0][1], c);
        k_tau_step(catch_up[1], catch_up[1][0], catch_up[1][1], c);
    }
    for (size_t p = 0; p < 2; p++) {
        const NAME_limb sign = k_tau_sign(low[p]);
        for (size_t i = 0; i < K_TAU_LIMBS; i++) {
            r->part[p][i] = i ? sign : low[p];
        }
        for (size_t from = 0; from < 2; from++) {
            const NAME_limb flip = 0 - (catch_up[from][p] >> (NAME_LIMB_BITS - 1));
            k_tau_add_row(r->part[p], high.part[from], K_TAU_LIMBS,
                          (catch_up[from][p] ^ flip) - flip, flip);
        }
    }
    return bits;
}

K_INLINE void k_tau_recode(uint8_t *digits, const NAME_scalar *k, const k_tau_recoding *c) {
    const size_t last = c->length * c->squarings - 1;
    uint64_t pending = 0;
    size_t filled = 0;
    size_t left = K_DIGIT_BYTES;
    k_tau_number r;
    k_tau_reduce(&r, k, c);
    for (size_t i = 0; i < c->runs; i++) {
        pending |= (uint64_t)k_tau_peel_run(&r, c->run, c) << filled;
        for (filled += c->run * c->squarings; filled >= 8 && left; filled -= 8, pending >>= 8) {
            digits[--left] = (uint8_t)pending;
        }
    }
    for (; left; pending >>= 8) {
        digits[--left] = (uint8_t)pending;
    }
    /* The last digit is all that is left, where the others leave an odd number above them. */
    digits[K_DIGIT_BYTES - 1 - last / 8] ^= (uint8_t)(1U << last % 8);
}
