/* Multiples of the generator, from signed combs (Hamburg, "Fast and compact elliptic-curve
 * cryptography").
 *
 * Bit j of a scalar counts as +2^j or -2^j times G/2, and a constant starting point makes up the
 * difference. A comb takes K_COMB_TEETH bits that are K_COMB_SPACING apart. Its table holds their
 * sums with the last one positive, and the other half are the negatives. */

#include "chosen/lookup"
#include "constants/comb_start"
#include "constants/comb_table"
#include "curve/weierstrass/points.h"

K_FUNCTION void k_read_generator_scalars(const k_block *b) { k_read_scalars(b, 0); }

/* Puts a comb's entry in the slot's other point. Returns where it must be subtracted. */
K_FUNCTION k_mask k_comb_entry(k_curve_memory *m, k_slot *slot, size_t comb, size_t offset) {
    const size_t lowest = comb * K_COMB_TEETH * K_COMB_SPACING + offset;
    const size_t last = K_COMB_TEETH - 1;
    const k_mask minus = k_mask_not(k_bit_or_zero(&slot->scalars, lowest + last * K_COMB_SPACING));
    k_mask index[K_COMB_TEETH - 1];
    NAME_UNROLL
    for (size_t i = 0; i < last; i++) {
        index[i] = k_mask_differ(minus, k_bit_or_zero(&slot->scalars, lowest + i * K_COMB_SPACING));
    }
    k_look_up_pair(&slot->other, k_comb_table(comb), index, last, m->lookup);
    return minus;
}
