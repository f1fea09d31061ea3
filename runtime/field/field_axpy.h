/* Adds a multiple of one row to another. */

#include "field/bulk.h"

K_FUNCTION void k_field_axpy(void *memory, const NAME_job *job, size_t first, size_t count) {
    k_bulk_memory *m = (k_bulk_memory *)memory;
    K_VARIABLE(k_factor, factor, &m->factor);
    k_read_factor(factor, job->in[1], &m->field);
    k_scale_row(job->out, job->in[0], factor, 1, first, count, m);
    if (K_ITEMS_LEFT(count)) {
        NAME_wipe(m, sizeof *m);
    }
}
