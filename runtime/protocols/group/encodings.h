/* The group's items are little-endian, so they are reversed into a batch and out of it. Routines
 * leave their results in batch->points[1]. */

#include "NAME_order.h"
#include "protocols/batch.h"
#include "protocols/curve/validity.h"

NAME_INLINE void NAME_reverse(uint8_t *out, const uint8_t *in, size_t bytes) {
    NAME_UNROLL
    for (size_t i = 0; i + 8 <= bytes; i += 8) {
        NAME_store_big(out + i, NAME_load_little(in + bytes - 8 - i, 8), 8);
    }
    for (size_t i = bytes / 8 * 8; i < bytes; i++) {
        out[i] = in[bytes - 1 - i];
    }
}

/* Whether big-endian field elements have no bit too many. */
NAME_INLINE uint32_t NAME_are_reduced(const uint8_t *in, size_t bytes) {
    uint32_t excess = 0;
    for (size_t i = 0; i < bytes; i += NAME_FIELD_BYTES) {
        excess |= NAME_excess(in + i);
    }
    return NAME_is_nonzero(excess) ^ 1;
}

NAME_INLINE uint32_t NAME_same_bytes(const uint8_t *x, const uint8_t *y, size_t bytes) {
    uint8_t any = 0;
    for (size_t i = 0; i < bytes; i++) {
        any |= x[i] ^ y[i];
    }
    return NAME_is_nonzero(any) ^ 1;
}

NAME_INLINE void NAME_take_elements(uint8_t *to, uint8_t *ok, const uint8_t *in, size_t bytes,
                                    size_t count) {
    for (size_t i = 0; i < count; i++, to += bytes) {
        NAME_reverse(to, in + i * bytes, bytes);
        ok[i] &= (uint8_t)NAME_are_reduced(to, bytes);
    }
}

NAME_LOCAL NAME_NOINLINE void NAME_take_scalars(uint8_t *to, uint8_t *ok, const uint8_t *in,
                                                size_t stride, size_t count) {
    for (size_t i = 0; i < count; i++, to += NAME_SCALAR_BYTES) {
        NAME_scalar k;
        NAME_reverse(to, in + i * stride, NAME_SCALAR_BYTES);
        NAME_scalar_load(&k, to);
        ok[i] &= (uint8_t)NAME_opaque((uint32_t)NAME_subtract_order(&k, &k));
    }
}

/* Rejects the items that are all zeros: the scalar 0, or the neutral element. */
NAME_INLINE void NAME_require_nonzero(uint8_t *ok, const uint8_t *in, size_t bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ok[i] &= (uint8_t)NAME_any_set(in + i * bytes, bytes);
    }
}

NAME_INLINE void NAME_give_results(uint8_t *out, uint8_t *ok, const NAME_batch *batch, size_t bytes,
                                   size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t *result = batch->points[1] + i * NAME_POINT_BYTES;
        ok[i] &= result[0];
        if (bytes) {
            NAME_reverse(out + i * bytes, result + 1, bytes);
        }
    }
}

/* Multiplies elements of `bytes` each. `out` may be batch->points[0]. */
NAME_INLINE void NAME_multiply_elements(NAME_context *ctx, const NAME_batch *batch, int routine,
                                        uint8_t *out, uint8_t *ok, const uint8_t *scalar,
                                        const uint8_t *element, size_t bytes, size_t count) {
    NAME_fill(ok, 1, count);
    NAME_take_scalars(batch->scalars[0], ok, scalar, NAME_SCALAR_BYTES, count);
    NAME_take_elements(batch->points[0], ok, element, bytes, count);
    NAME_run_curve(ctx, routine, batch->points[1], batch->points[0], batch->scalars[0], count);
    NAME_give_results(out, ok, batch, bytes, count);
}

/* Turns results that hold two coordinates into points, in place. */
NAME_LOCAL NAME_NOINLINE void NAME_give_points(uint8_t *point, uint8_t *ok, size_t n) {
    for (size_t i = 0; i < n; i++) {
        ok[i] &= point[i * NAME_POINT_BYTES];
    }
    NAME_encode_infinity(point, n);
}
