/* Products of items. */

#include "field/items.h"
#include "kernel/mul"

K_FLAT void k_field_mul(void *memory, const NAME_job *job, size_t first, size_t count) {
    k_field_memory *m = (k_field_memory *)memory;
    const NAME_job arrays = *job;
    K_EACH_BLOCK(m, first, count, {
        k_read(&o->a, arrays.in[0] + at, lanes, &m->scratch);
        k_read(&o->b, arrays.in[1] + at, lanes, &m->scratch);
        k_mul(&o->a, &o->a, &o->b, &m->scratch);
        k_write(arrays.out + at, lanes, &o->a, &m->scratch);
    });
    NAME_wipe(m, sizeof *m);
}
