/* A scalar as a non-adjacent form in base tau (Solinas, "Efficient Arithmetic on Koblitz Curves"),
 * where tau^2 = mu tau - 2. As b is 1, a low point is also plain. */

#include "constants/naf_links"
#include "constants/tau_for_naf_generator"
#include "constants/tau_for_naf_points"
#include "curve/koblitz/recode.h"
#include "curve/weierstrass/multiples.h"
#include "formulas/add_plain"
#include "formulas/from_affine"
#include "formulas/tau_whole"

/* Subtracts the alpha of an odd number's lowest digit, and returns that digit. */
K_INLINE int k_take_digit_vartime(k_tau_number *r, const k_tau_recoding *c) {
    const NAME_limb bound = (NAME_limb)1 << c->squarings;
    const NAME_limb half_range = (NAME_limb)1 << (c->alpha_bits - 1);
    const NAME_limb raised =
        (k_tau_residue(r->part[0][0], r->part[1][0], c) + bound) & (2 * bound - 1);
    const size_t at = (size_t)raised / 2 * c->alpha_bits;
    K_EACH(p, 2) {
        const NAME_limb packed = c->alphas[p][at / NAME_LIMB_BITS] >> at % NAME_LIMB_BITS;
        const NAME_limb low = (packed & (2 * half_range - 1)) - half_range;
        NAME_limb alpha[K_TAU_LIMBS];
        K_EACH(i, K_TAU_LIMBS) { alpha[i] = i ? 0 - (low >> (NAME_LIMB_BITS - 1)) : low; }
        k_tau_add_row(r->part[p], alpha, K_TAU_LIMBS, 1, (NAME_limb)-1);
    }
    return (int)raised - (int)bound;
}

/* For an even r0, (r0 + r1 tau) / tau = r1 + mu r0 / 2 - tau r0 / 2. */
K_INLINE void k_divide_by_tau(k_tau_number *r) {
    NAME_limb half[K_TAU_LIMBS];
    NAME_limb above = 0 - (r->part[0][K_TAU_LIMBS - 1] >> (NAME_LIMB_BITS - 1));
    K_EACH(done, K_TAU_LIMBS) {
        const size_t i = K_TAU_LIMBS - 1 - done;
        half[i] = r->part[0][i] >> 1 | above << (NAME_LIMB_BITS - 1);
        above = r->part[0][i];
        r->part[0][i] = r->part[1][i];
        r->part[1][i] = 0;
    }
    k_tau_add_row(r->part[0], half, K_TAU_LIMBS, 1, K_TAU_MU < 0 ? (NAME_limb)-1 : 0);
    k_tau_add_row(r->part[1], half, K_TAU_LIMBS, 1, (NAME_limb)-1);
}

K_FUNCTION NAME_OUTLINED void k_recode_vartime(const k_block *b, int16_t *digits,
                                               const uint8_t *scalar, size_t width) {
    const k_tau_recoding *c =
        width == K_NAF_POINT_WIDTH ? &k_tau_for_naf_points : &k_tau_for_naf_generator;
    NAME_scalar k;
    k_tau_number r;
    (void)b;
    NAME_scalar_load(&k, scalar);
    k_tau_reduce(&r, &k, &k_tau_for_naf_points);
    for (size_t at = 0; at < K_NAF_DIGITS; at++) {
        digits[at] = (int16_t)(r.part[0][0] & 1 ? k_take_digit_vartime(&r, c) : 0);
        k_divide_by_tau(&r);
    }
}

K_FUNCTION void k_advance_chain(k_element *point, size_t places, k_work *w) {
    k_element held[4]; /* in registers */
    K_EACH(i, 4) { k_copy(&held[i], &point[i]); }
    for (size_t i = 0; i < places; i++) {
        k_tau_whole(K_STATE(held), w);
    }
    K_EACH(i, 4) { k_copy(&point[i], &held[i]); }
}

K_INLINE void k_open_chain(k_element *sum, k_work *w) { k_advance_chain(sum, 1, w); }

K_INLINE void k_add_in_chain(k_element *sum, const k_element *point, k_work *w) {
    k_add_plain(K_STATE(sum), K_STATE(point), w);
    k_open_chain(sum, w);
}

K_INLINE void k_close_chain(const k_element *sum, const k_work *w) {
    (void)sum;
    (void)w;
}

K_INLINE void k_tabulate_vartime(const k_block *b, k_element *multiples) {
    k_work *w = &b->m->work;
    k_from_affine(K_STATE(multiples), &b->slot->other.x, &b->slot->other.y, w);
    for (const k_tau_link *link = k_naf_links; link < k_naf_links + (K_NAF_MULTIPLES - 1); link++) {
        k_element *sum = multiples + (size_t)4 * link->entry;
        k_copy_point(sum, multiples + (size_t)4 * link->second);
        k_open_chain(sum, w);
        if (link->first_is_minus != link->second_is_minus) {
            k_add(&sum[1], &sum[1], &sum[3]);
        }
        k_add_plain(K_STATE(sum), K_STATE(multiples + (size_t)4 * link->first), w);
        if (link->first_is_minus) {
            k_add(&sum[1], &sum[1], &sum[3]);
        }
    }
}
