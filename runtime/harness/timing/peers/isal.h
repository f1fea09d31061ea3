/* ISA-L, in GF(2^8) modulo 0x11d. Its tables are made beforehand, where ours are in each call. */

#include <isa-l/erasure_code.h>

#include "rows.h"

static void prepare_one(rows *r) {
    r->peer = noise(32, 0);
    ec_init_tables(1, 1, r->matrix, (uint8_t *)r->peer);
}

static void prepare_all(rows *r) {
    r->peer = noise((size_t)32 * ROWS * COLUMNS, 0);
    ec_init_tables(COLUMNS, ROWS, r->matrix, (uint8_t *)r->peer);
}

/* These use GFNI where the CPU has it, and gf_vect_mul and gf_vect_mad do not. */
static void peer_scale(rows *r) {
    ec_encode_data((int)r->n, 1, 1, (uint8_t *)r->peer, r->in, r->out);
}

static void peer_axpy(rows *r) {
    ec_encode_data_update((int)r->n, 1, 1, 0, (uint8_t *)r->peer, r->in[0], r->out);
}

static void peer_matmul(rows *r) {
    ec_encode_data((int)r->n, COLUMNS, ROWS, (uint8_t *)r->peer, r->in, r->out);
}
