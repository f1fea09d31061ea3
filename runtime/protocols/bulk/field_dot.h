/* The sum of the products of two rows. */

#include "protocols/verdicts.h"

NAME_INLINE void NAME_field_dot_body(NAME_context *ctx, uint8_t *r, const uint8_t *a,
                                     const uint8_t *b, size_t n) {
    const NAME_job job = {r, {a, b}, NULL, 0};
    NAME_fill(r, 0, n ? 0 : NAME_FIELD_BYTES);
    NAME_run(ctx, NAME_ROUTINE_FIELD_DOT, &job, n);
}
