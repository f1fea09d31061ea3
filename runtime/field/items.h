/* What the routines on items of the field share. */

#include "kernel/elements"

typedef struct {
    k_element a;
    k_element b;
    k_scratch scratch;
} k_field_memory;
K_FITS(k_field_memory);

/* The body of a routine. It is a macro since gcc inlines no function that comes by a pointer. */
#define K_MAP_ITEMS(map)                                                                           \
    k_field_memory *m = (k_field_memory *)memory;                                                  \
    for (size_t done = 0; done < count; done += K_LANES) {                                         \
        const size_t at = (first + done) * NAME_FIELD_BYTES;                                       \
        const size_t lanes = NAME_MIN(K_LANES, count - done);                                      \
        k_pack(&m->a, job->in[0] + at, NAME_FIELD_BYTES, lanes, &m->scratch);                      \
        map(&m->b, &m->a, &m->scratch);                                                            \
        k_unpack(job->out + at, NAME_FIELD_BYTES, lanes, &m->b, &m->scratch);                      \
    }                                                                                              \
    NAME_wipe(m, sizeof *m)
