/* The jobs that have more than arrays. A routine gets a pointer to the first member. */

#include "NAME_internal.h"

typedef struct {
    NAME_job job; /* its first input is the matrix, unless the arrays are a formula's */
    uint8_t *const *out;
    const uint8_t *const *in;
    size_t rows;
    size_t columns;
} NAME_matrix_job;

typedef struct {
    NAME_job job; /* its output is one byte: whether a is invertible */
    uint8_t *a;
    uint8_t *b;
    size_t k;
    size_t n;
} NAME_system_job;
