/* Exports the recoder of a bundle's fixed-base method. The test defines its macros. */

#include "t_internal.h"

#define K_INLINE T_INLINE
#define K_FUNCTION T_LOCAL
typedef int k_mask, k_scalars;
#define k_mask_not(x) (!(x))
#define k_mask_differ(x, y) ((x) ^ (y))
#define k_scalar_bit(scalars, i) ((scalars)[i])

#include "macros.h"
#include "t_tau_recode.h"

size_t limb_bytes(void) { return sizeof(t_limb); }

void recode(uint8_t *digits, const uint8_t *scalar) {
    static const k_tau_recoding recoding = K_TAU_GENERATOR_RECODING;
    t_scalar k;
    t_scalar_load(&k, scalar);
    k_tau_recode(digits, &k, &recoding);
}
