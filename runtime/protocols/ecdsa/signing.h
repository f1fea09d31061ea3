/* The two halves of a signature. A prepared nonce k is r || R/k, the size of a signature. */

#include "NAME_inversion.h"
#include "protocols/batch.h"
#include "protocols/curve/validity.h"
#include "protocols/ecdsa/digest.h"

/* Prepares the `count` nonces that are in batch->scalars[0]. */
NAME_LOCAL NAME_NOINLINE void NAME_prepare_nonces(NAME_context *ctx, const NAME_batch *batch,
                                                  uint8_t *out, size_t count) {
    const NAME_job job = {batch->points[0], {batch->scalars[0]}, NULL, 1};
    NAME_run(ctx, NAME_ROUTINE_FIXED_BASE, &job, count);
    NAME_scalar_invert_all(batch->scalars[0], count, batch->products, NAME_scalar_invert);
    for (size_t i = 0; i < count; i++, out += NAME_SIGNATURE_BYTES) {
        NAME_scalar r;
        NAME_scalar_from_field(&r, batch->points[0] + i * NAME_POINT_BYTES + 1);
        NAME_scalar_store(out, &r);
        NAME_MEMCPY(out + NAME_SCALAR_BYTES, batch->scalars[0] + i * NAME_SCALAR_BYTES,
                    NAME_SCALAR_BYTES);
    }
}

/* Turns prepared nonces into signatures, in place: s = (e + r d) / k. */
NAME_LOCAL NAME_NOINLINE NAME_FLAT void NAME_finish_signatures(uint8_t *sig, uint8_t *ok,
                                                               const uint8_t *secret,
                                                               const uint8_t *digest,
                                                               size_t digest_bytes, size_t n) {
    for (size_t i = 0; i < n; i++) {
        uint8_t *item = sig + i * NAME_SIGNATURE_BYTES;
        NAME_scalar sum;
        NAME_scalar term;
        NAME_scalar_load(&sum, secret + i * NAME_SCALAR_BYTES);
        NAME_scalar_mul(&sum, &sum, &NAME_r_squared);
        NAME_scalar_load(&term, item);
        NAME_scalar_mul(&sum, &term, &sum);
        NAME_scalar_from_digest(&term, NAME_item_at(digest, digest_bytes, i), digest_bytes);
        NAME_scalar_add(&sum, &sum, &term);
        NAME_scalar_load(&term, item + NAME_SCALAR_BYTES);
        NAME_scalar_mul(&sum, &term, &sum);
        NAME_scalar_store(item + NAME_SCALAR_BYTES, &sum);
        ok[i] =
            (uint8_t)(NAME_scalar_is_valid(item) & NAME_scalar_is_valid(item + NAME_SCALAR_BYTES));
    }
    NAME_require_scalars(ok, secret, NAME_SCALAR_BYTES, n);
}
