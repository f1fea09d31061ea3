/* Times a function on long rows: the bundle's, or a peer's on arrays that are laid out alike. A
 * case opens only if its result is that of the bundle's last kernel, whose own answers are known.
 *
 * The bundle's header comes before this one. */

#include <stdlib.h>
#include <string.h>

#define ROWS 4
#define COLUMNS 10
#define SIDE 64 /* of a system */

typedef struct {
    NAME_context *ctx;
    size_t n;
    size_t bytes; /* of a row */
    uint8_t *out[ROWS];
    uint8_t *in[COLUMNS];
    uint8_t *matrix; /* SIDE by SIDE, and invertible for `solve`. Its start serves as any other
                        coefficients */
    uint8_t *spent;
    void *peer;
} rows;

typedef void row_call(rows *r);

static uint8_t *noise(size_t bytes, uint32_t seed) {
    uint8_t *start = (uint8_t *)calloc(bytes + 64, 1);
    if (start == NULL) {
        exit(1);
    }
    start += (0 - (uintptr_t)start) & 63;
    for (size_t i = 0; seed && i < bytes; i++) {
        seed = seed * 1664525U + 1013904223U;
        start[i] = (uint8_t)(seed >> 24);
    }
    return start;
}

static inline void scale(rows *r) {
    NAME_field_scale(r->ctx, r->out[0], r->in[0], r->matrix, r->n);
}

static inline void axpy(rows *r) { NAME_field_axpy(r->ctx, r->out[0], r->in[0], r->matrix, r->n); }

static inline void mul(rows *r) { NAME_field_mul(r->ctx, r->out[0], r->in[0], r->in[1], r->n); }

static inline void dot(rows *r) { NAME_field_dot(r->ctx, r->out[0], r->in[0], r->in[1], r->n); }

static inline void horner(rows *r) {
    NAME_field_horner(r->ctx, r->out[0], r->matrix, r->in[0], r->n);
}

static inline void matmul(rows *r) {
    NAME_field_matmul(r->ctx, r->out, r->matrix, (const uint8_t *const *)r->in, ROWS, COLUMNS,
                      r->n);
}

/* Its n is the items of b. It spends its operands, so the time of their copies is included. */
static inline void solve(rows *r) {
    memcpy(r->spent, r->matrix, (size_t)SIDE * SIDE * NAME_FIELD_BYTES);
    memcpy(r->out[0], r->in[0], r->bytes);
    r->out[1][0] = (uint8_t)NAME_field_solve(r->ctx, r->spent, r->out[0], SIDE, r->n / SIDE);
}

static rows *new_rows(size_t n, const char *kernel, int solves) {
    const size_t matrix_bytes = (size_t)SIDE * SIDE * NAME_FIELD_BYTES;
    rows *r = (rows *)(void *)noise(sizeof *r, 0);
    r->ctx = NAME_context_init(noise(NAME_context_bytes(), 0), NAME_context_bytes(), kernel);
    r->n = n;
    r->bytes = n * NAME_FIELD_BYTES;
    for (size_t i = 0; i < ROWS; i++) {
        r->out[i] = noise(r->bytes, 0);
    }
    for (uint32_t j = 0; j < COLUMNS; j++) {
        r->in[j] = noise(r->bytes, 1 + j);
    }
    r->spent = noise(matrix_bytes, 0);
    for (uint32_t seed = 100; r->matrix == NULL; seed++) {
        uint8_t *drawn = noise(matrix_bytes, seed);
        memcpy(r->spent, drawn, matrix_bytes);
        r->matrix = !solves || NAME_field_solve(r->ctx, r->spent, NULL, SIDE, 0) ? drawn : NULL;
    }
    return r;
}

typedef struct {
    rows *arrays;
    row_call *call;
} row_case;

/* `prepare` and `finish` may be NULL. They are not timed, and `finish` writes a peer's result. */
static void *open_rows(size_t n, row_call *own, row_call *prepare, row_call *call,
                       row_call *finish) {
    size_t last = 0;
    while (NAME_kernel_name(last + 1)) {
        last++;
    }
    rows *known = new_rows(n, NAME_kernel_name(last), own == solve);
    row_case *opened = (row_case *)(void *)noise(sizeof *opened, 0);
    opened->arrays = new_rows(n, NULL, own == solve);
    opened->call = call;
    own(known);
    if (prepare) {
        prepare(opened->arrays);
    }
    call(opened->arrays);
    if (finish) {
        finish(opened->arrays);
    }
    int right = 1;
    for (size_t i = 0; i < ROWS; i++) {
        right &= memcmp(known->out[i], opened->arrays->out[i], known->bytes) == 0;
    }
    return right ? opened : NULL;
}
