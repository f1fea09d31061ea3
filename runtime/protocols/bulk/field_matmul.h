/* A matrix times long rows. */

#include "NAME_matrices.h"
#include "protocols/verdicts.h"

NAME_BODY NAME_field_matmul_body(NAME_context *ctx, uint8_t *const *out, const uint8_t *matrix,
                                 const uint8_t *const *in, size_t rows, size_t columns, size_t n) {
    const NAME_matrix_job job = {{NULL, {matrix}, NULL, 0}, out, in, rows, columns};
    for (size_t i = 0; n && columns == 0 && i < rows; i++) {
        NAME_fill(out[i], 0, n * NAME_FIELD_BYTES);
    }
    NAME_run(ctx, NAME_ROUTINE_FIELD_MATMUL, &job.job, n);
}
