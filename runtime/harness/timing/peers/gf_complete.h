/* gf-complete's default for GF(2^16), on items in the CPU's order of bytes. */

#include <gf_complete.h>

#include "rows.h"

static void prepare(rows *r) {
    r->peer = noise(sizeof(gf_t), 0);
    if (!gf_init_easy((gf_t *)r->peer, 16)) {
        exit(1);
    }
}

static void multiply_region(rows *r, int adds) {
    gf_t *field = (gf_t *)r->peer;
    const uint32_t factor = r->matrix[0] | (uint32_t)r->matrix[1] << 8;
    field->multiply_region.w32(field, r->in[0], r->out[0], factor, (int)r->bytes, adds);
}

static void peer_scale(rows *r) { multiply_region(r, 0); }

static void peer_axpy(rows *r) { multiply_region(r, 1); }
