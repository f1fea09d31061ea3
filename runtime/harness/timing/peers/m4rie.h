/* M4RIE's reduced echelon form of (a | b), in GF(2^8). It does not run in constant time. */

#include <m4rie/m4rie.h>

#include "rows.h"

typedef struct {
    mzed_t *given;
    mzed_t *reduced;
} system_pair;

static void prepare(rows *r) {
    const gf2e *field = gf2e_init(PEER_MODULUS);
    const int columns = (int)r->n / SIDE;
    system_pair *pair = (system_pair *)(void *)noise(sizeof *pair, 0);
    pair->given = mzed_init(field, SIDE, SIDE + columns);
    pair->reduced = mzed_init(field, SIDE, SIDE + columns);
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE + columns; j++) {
            const word entry =
                j < SIDE ? r->matrix[i * SIDE + j] : r->in[0][i * columns + j - SIDE];
            mzed_write_elem(pair->given, i, j, entry);
        }
    }
    r->peer = pair;
}

static void peer_solve(rows *r) {
    const system_pair *pair = (const system_pair *)r->peer;
    mzed_copy(pair->reduced, pair->given);
    r->out[1][0] = mzed_echelonize(pair->reduced, 1) == SIDE;
}

static void finish(rows *r) {
    const int columns = (int)r->n / SIDE;
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < columns; j++) {
            const word entry = mzed_read_elem(((system_pair *)r->peer)->reduced, i, SIDE + j);
            r->out[0][i * columns + j] = (uint8_t)entry;
        }
    }
}
