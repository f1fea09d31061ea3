/* For a point P anywhere on the curve: kP is floor(k / 2) times 2P, and then P if k is odd. */

#include "constants/tau_for_any"
#include "curve/koblitz/left_to_right.h"
#include "formulas/odd_part"
#include "formulas/tau_double"
#include "formulas/tau_leave"
#include "formulas/with_low_bits"

K_FUNCTION void k_tau_recode_half(uint8_t *digits, const uint8_t *scalar) {
    NAME_scalar k;
    NAME_scalar_load(&k, scalar);
    for (size_t i = 0; i < NAME_LIMBS; i++) {
        const NAME_limb above = NAME_limb_or_zero(&k, i + 1);
        k.limb[i] = k.limb[i] >> 1 | above << (NAME_LIMB_BITS - 1);
    }
    k_tau_recode(digits, &k, &k_tau_for_any);
}

K_FUNCTION void k_tau_any_block(const k_block *b) {
    k_curve_memory *m = b->m;
    k_slot *slot = b->slot;
    k_element *twice = K_TAU_KEPT(m);
    k_read_point(&slot->other, b, 0);
    k_read_digits(b, 1, k_tau_recode_half);
    k_tau_double(K_XSZ(twice), &slot->other.x, &slot->other.y, &m->work);
    k_odd_part(K_XSZ(K_TAU_POINT(m, 0)), K_XSZ(twice), &slot->other.x, &m->work);
    k_tau_left_to_right(m, &slot->scalars, k_tau_for_any.length);
    k_read_scalars(b, 1);
    k_with_low_bits(K_XSZ(m->state), &slot->other.x, &slot->other.y, K_XSZ(twice),
                    k_scalar_bit(&slot->scalars, 0), k_scalar_bit(&slot->scalars, 1), &m->work);
    k_tau_leave(&slot->point.x, &slot->point.y, &b->denominator->value, K_XSZ(m->state), &m->work);
}

K_FUNCTION void k_any_base(void *memory, const NAME_job *job, size_t first, size_t count) {
    k_in_groups(memory, job, first, count, k_tau_any_block, k_invert_group, k_write_projective);
}
