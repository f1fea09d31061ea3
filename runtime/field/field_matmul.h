/* A matrix times long rows. The matrix is cut into tiles of at most K_FACTORS coefficients, and a
 * tile into bands of K_ROWS rows, whose totals share each block that is read. */

#include "NAME_matrices.h"
#include "field/bulk.h"

#define K_COLUMNS (K_FACTORS / K_ROWS) /* of a tile, at most */
/* The items that a tile's bands take in turn, so that the later ones find them in the cache. */
#define K_STRETCH (NAME_FIELD_BYTES <= 2 ? 2048 : 512)

typedef struct {
    k_field_memory field;
    k_total totals[K_ROWS];
    k_factor factors[K_FACTORS]; /* band by band, and in each column by column */
} k_matrix_memory;
K_FITS(k_matrix_memory);

typedef struct {
    uint8_t *const *out;
    const uint8_t *const *in;
    const k_factor *factors;
    size_t rows;
    size_t columns;
    int adds; /* to what an earlier tile wrote */
} k_band;

K_FUNCTION NAME_NOINLINE void k_band_block(const k_band *band, size_t at, size_t lanes,
                                           k_matrix_memory *m) {
    k_operands *o = &m->field.operands;
    k_scratch *s = &m->field.scratch;
    for (size_t i = 0; i < band->rows; i++) {
        k_clear(&m->totals[i]);
    }
    for (size_t j = 0; j < band->columns; j++) {
        k_read(&o->a, band->in[j] + at, lanes, s);
        for (size_t i = 0; i < band->rows; i++) {
            k_accumulate_by(&m->totals[i], &band->factors[j * band->rows + i], &o->a, s);
        }
    }
    for (size_t i = 0; i < band->rows; i++) {
        k_reduce(&o->a, &m->totals[i], s);
        if (band->adds) {
            k_read(&o->b, band->out[i] + at, lanes, s);
            k_add(&o->a, &o->a, &o->b);
        }
        k_write(band->out[i] + at, lanes, &o->a, s);
    }
}

#ifdef K_IS_NARROW
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is being declared */
#define K_EACH_ROW(i) K_EACH(i, K_ROWS) if (i < rows)
/* NOLINTEND(bugprone-macro-parentheses) */

K_INLINE void k_add_column(k_total totals[K_ROWS][K_UNROLL], const k_band *band, size_t rows,
                           size_t j, size_t at, k_scratch *s) {
    const uint8_t *in = band->in[j] + at;
    k_element x[K_UNROLL];
    K_EACH(b, K_UNROLL) {
        if (K_PREFETCH != 0 && b * K_BLOCK_BYTES % 64 == 0) {
            NAME_PREFETCH(in, b * K_BLOCK_BYTES + K_PREFETCH);
        }
        k_load_block(&x[b], in + b * K_BLOCK_BYTES);
    }
    K_EACH_ROW(i) {
        K_EACH(b, K_UNROLL) {
            k_accumulate_by(&totals[i][b], &band->factors[j * rows + i], &x[b], s);
        }
    }
}

/* The same on K_UNROLL whole blocks. `rows` is a constant, so that the totals are registers. */
K_INLINE void k_band_blocks(const k_band *band, size_t rows, size_t at, k_scratch *s) {
    k_total totals[K_ROWS][K_UNROLL];
    K_EACH(i, K_ROWS) {
        K_EACH(b, K_UNROLL) { k_clear(&totals[i][b]); }
    }
    k_add_column(totals, band, rows, 0, at, s);
#if defined(k_xor3) && defined(k_affine)
    if (band->columns % 2 == 0) {
        k_add_column(totals, band, rows, 1, at, s);
    }
    for (size_t j = 2 - band->columns % 2; j < band->columns; j += 2) {
        k_add_column(totals, band, rows, j, at, s); /* one instruction adds two products */
        k_add_column(totals, band, rows, j + 1, at, s);
    }
#else
    for (size_t j = 1; j < band->columns; j++) {
        k_add_column(totals, band, rows, j, at, s);
    }
#endif
    K_EACH_ROW(i) {
        uint8_t *out = band->out[i] + at;
        K_EACH(b, K_UNROLL) {
            k_operands o;
            k_reduce(&o.a, &totals[i][b], s);
            if (band->adds) {
                k_load_block(&o.b, out + b * K_BLOCK_BYTES);
                k_add(&o.a, &o.a, &o.b);
            }
            k_store_block(out + b * K_BLOCK_BYTES, &o.a);
        }
    }
}

#define K_BAND_OF(count)                                                                           \
    for (; (count) <= K_ROWS && band.rows == (count) && at < end;                                  \
         at += K_UNROLL * K_BLOCK_BYTES) {                                                         \
        k_band_blocks(&band, count, at, s);                                                        \
    }

K_FUNCTION NAME_NOINLINE void k_whole_bands(const k_band *given, size_t at, size_t end,
                                            k_scratch *s) {
    const k_band band = *given;
    K_BAND_OF(1)
    K_BAND_OF(2)
    K_BAND_OF(3)
    K_BAND_OF(4)
    K_BAND_OF(5)
    K_BAND_OF(6)
}
#endif

K_INLINE void k_band_items(const k_band *band, size_t first, size_t count, k_matrix_memory *m) {
    size_t done = count - K_ITEMS_LEFT(count);
#ifdef K_IS_NARROW
    k_whole_bands(band, first * NAME_FIELD_BYTES, (first + done) * NAME_FIELD_BYTES,
                  &m->field.scratch);
#endif
    for (; done < count; done += K_LANES) {
        k_band_block(band, (first + done) * NAME_FIELD_BYTES, NAME_MIN(K_LANES, count - done), m);
    }
}

/* Takes as many rows from `top` as there is room for, and returns the next. */
K_INLINE size_t k_read_tile(k_matrix_memory *m, const NAME_matrix_job *job, size_t top, size_t left,
                            size_t columns) {
    k_factor *factor = m->factors;
    for (size_t room = K_COLUMNS; room >= columns && top < job->rows; room -= columns) {
        const size_t bottom = NAME_MIN(top + K_ROWS, job->rows);
        for (size_t j = left; j < left + columns; j++) {
            for (size_t i = top; i < bottom; i++) {
                const uint8_t *item = job->job.in[0] + (i * job->columns + j) * NAME_FIELD_BYTES;
                k_read_factor(factor++, item, &m->field);
            }
        }
        top = bottom;
    }
    return top;
}

K_FUNCTION void k_field_matmul(void *memory, const NAME_job *given, size_t first, size_t count) {
    const NAME_matrix_job *job = (const NAME_matrix_job *)given;
    k_matrix_memory *m = (k_matrix_memory *)memory;
    size_t used = 0;
    for (size_t left = 0; left < job->columns; left += K_COLUMNS) {
        const size_t columns = NAME_MIN(K_COLUMNS, job->columns - left);
        for (size_t top = 0, bottom = 0; top < job->rows; top = bottom) {
            bottom = k_read_tile(m, job, top, left, columns);
            used = NAME_MAX(used, (bottom - top) * columns);
            const size_t stretch = bottom - top > K_ROWS ? K_STRETCH : count;
            for (size_t done = 0; done < count; done += stretch) {
                for (size_t i = top; i < bottom; i += K_ROWS) {
                    const k_band band = {job->out + i,
                                         job->in + left,
                                         m->factors + (i - top) * columns,
                                         NAME_MIN(K_ROWS, bottom - i),
                                         columns,
                                         left > 0};
                    k_band_items(&band, first + done, NAME_MIN(stretch, count - done), m);
                }
            }
        }
    }
    NAME_wipe(m, offsetof(k_matrix_memory, factors) + used * sizeof(k_factor));
}
