/* A scalar as two non-adjacent forms of half its length, the second for psi of the point. */

#include "curve/gls/split.h"
#include "curve/weierstrass/naf.h"
#include "formulas/twist_plain"

K_FUNCTION void k_recode_vartime(const k_block *b, int16_t *digits, const uint8_t *scalar,
                                 size_t width) {
    k_split(b->m->digits, scalar);
    for (size_t half = 0; half < 2; half++) {
        /* These bytes hold h, for 2h + 1. If it is negative, its complement gives the size. */
        uint8_t *bytes = b->m->digits + K_DIGIT_BYTES - (half + 1) * K_GLS_BYTES;
        const int sign = bytes[0] >> 7 ? -1 : 1;
        NAME_scalar size;
        for (size_t i = 0; sign < 0 && i < K_GLS_BYTES; i++) {
            bytes[i] ^= 0xff;
        }
        NAME_scalar_read(&size, bytes, K_GLS_BYTES);
        for (size_t i = NAME_LIMBS; i-- > 0;) {
            size.limb[i] = size.limb[i] << 1 | (i ? size.limb[i - 1] >> (NAME_LIMB_BITS - 1) : 1);
        }
        k_naf_vartime(digits + half * K_NAF_DIGITS, &size, sign, width);
    }
}

K_FUNCTION void k_tabulate_vartime(const k_block *b, k_element *multiples) {
    k_odd_multiples(multiples, K_NAF_MULTIPLES, &b->slot->other, b->m);
    for (k_element *point = multiples; point < multiples + (size_t)4 * K_NAF_MULTIPLES;
         point += 4) {
        k_twist_plain(K_STATE(point + (size_t)4 * K_NAF_MULTIPLES), K_STATE(point), &b->m->work);
    }
}
