/* A linear system with n right-hand sides. */

#include "NAME_matrices.h"
#include "protocols/verdicts.h"

NAME_LOCAL NAME_NOINLINE int NAME_field_solve_body(NAME_context *ctx, uint8_t *a, uint8_t *b,
                                                   size_t k, size_t n) {
    uint8_t is_invertible = 1;
    const NAME_system_job job = {{&is_invertible, {NULL}, NULL, 0}, a, b, k, n};
    NAME_run(ctx, NAME_ROUTINE_FIELD_SOLVE, &job.job, k ? NAME_MAX(k, n) : 0);
    return is_invertible;
}
