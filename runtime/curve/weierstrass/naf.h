/* Non-adjacent forms in base 2. */

#include "NAME_vartime.h"
#include "curve/weierstrass/multiples.h"
#include "formulas/add_between_doublings"
#include "formulas/close_doublings"
#include "formulas/open_doublings"
#include "formulas/staggered_double"

/* The digits of sign * k, for a sign of 1 or -1. They are odd and below 2^(width - 1) in size, and
 * width - 1 zeros follow each. */
K_FUNCTION NAME_OUTLINED void k_naf_vartime(int16_t *digits, const NAME_scalar *k, int sign,
                                            size_t width) {
    NAME_limb carry = 0;
    NAME_MEMSET(digits, 0, K_NAF_DIGITS * sizeof *digits);
    for (size_t at = 0; at < K_NAF_DIGITS;) {
        const size_t i = at / NAME_LIMB_BITS;
        const size_t shift = at % NAME_LIMB_BITS;
        const NAME_limb low = i < NAME_LIMBS ? k->limb[i] : 0;
        const NAME_limb high = i + 1 < NAME_LIMBS ? k->limb[i + 1] : 0;
        const NAME_limb rest = (low >> shift | high << 1 << (NAME_LIMB_BITS - 1 - shift)) + carry;
        const size_t zeros = NAME_trailing_zeros_vartime(rest | (NAME_limb)1 << 16);
        at += zeros;
        if (zeros < 16 && at < K_NAF_DIGITS) {
            const int window = (int)(rest >> zeros) & ((1 << width) - 1);
            carry = (NAME_limb)window >> (width - 1);
            digits[at] = (int16_t)(sign * (window - ((int)carry << width)));
            at += width;
        }
    }
}

K_INLINE void k_open_chain(k_element *sum, k_work *w) { k_open_doublings(K_STATE(sum), w); }

K_INLINE void k_advance_chain(k_element *sum, size_t places, k_work *w) {
    for (size_t i = 0; i < places; i++) {
        k_staggered_double(K_STATE(sum), w);
    }
}

K_INLINE void k_add_in_chain(k_element *sum, const k_element *point, k_work *w) {
    k_add_between_doublings(K_STATE(sum), K_STATE(point), w);
}

K_INLINE void k_close_chain(k_element *sum, k_work *w) { k_close_doublings(K_STATE(sum), w); }
