/* What the routines on items of the field share. */

#include "kernel/elements"

#define K_BLOCK_BYTES ((size_t)K_LANES * NAME_FIELD_BYTES) /* of a block's items */

typedef struct {
    k_element a;
    k_element b;
} k_operands;

typedef struct {
    k_operands operands;
    k_scratch scratch;
} k_field_memory;
K_FITS(k_field_memory);

/* A narrow kernel's element is a few vectors, so it keeps whole blocks in registers. Their lanes
 * may be in another order than a part-filled block's, but for the first. */
K_INLINE void k_read(k_element *r, const uint8_t *in, size_t lanes, k_scratch *s) {
#ifdef K_IS_NARROW
    if (lanes == K_LANES) {
        k_load_block(r, in);
        return;
    }
#endif
    k_pack(r, in, NAME_FIELD_BYTES, lanes, s);
}

K_INLINE void k_write(uint8_t *out, size_t lanes, const k_element *a, k_scratch *s) {
#ifdef K_IS_NARROW
    if (lanes == K_LANES) {
        k_store_block(out, a);
        return;
    }
#endif
    k_unpack(out, NAME_FIELD_BYTES, lanes, a, s);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare names, and run statements */
/* A variable is local in a narrow kernel, and else in its place within the context. */
#ifdef K_IS_NARROW
#define K_VARIABLE(type, name, place) type name[1]
#define K_WHOLE_BLOCKS(end, ...)                                                                   \
    while ((end)-at >= K_UNROLL * K_BLOCK_BYTES) {                                                 \
        NAME_UNROLL for (size_t turn = 0; turn < K_UNROLL; turn++, at += K_BLOCK_BYTES) {          \
            const size_t lanes = K_LANES;                                                          \
            k_operands o[1];                                                                       \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#else
#define K_VARIABLE(type, name, place) type *name = place
#define K_WHOLE_BLOCKS(end, ...)
#endif

/* Runs statements on each block of `count` items from `first`. They see its offset `at` in bytes,
 * its `lanes`, and operands `o`. It is a macro since gcc inlines no function through a pointer. */
#define K_EACH_BLOCK(memory, first, count, ...)                                                    \
    do {                                                                                           \
        size_t at = (size_t)(first)*NAME_FIELD_BYTES;                                              \
        const size_t end = at + (count)*NAME_FIELD_BYTES;                                          \
        K_WHOLE_BLOCKS(end, __VA_ARGS__)                                                           \
        for (size_t left = K_ITEMS_LEFT(count); at < end; at += K_BLOCK_BYTES, left -= K_LANES) {  \
            const size_t lanes = NAME_MIN(K_LANES, left);                                          \
            k_operands *o = &(memory)->operands;                                                   \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The items that go through the context's memory. */
#ifdef K_IS_NARROW
#define K_ITEMS_LEFT(count) ((count) & ((size_t)K_UNROLL * K_LANES - 1))
#else
#define K_ITEMS_LEFT(count) (count)
#endif

/* The body of a routine. */
#define K_MAP_ITEMS(map)                                                                           \
    k_field_memory *m = (k_field_memory *)memory;                                                  \
    uint8_t *out = job->out;                                                                       \
    const uint8_t *in = job->in[0];                                                                \
    K_EACH_BLOCK(m, first, count, {                                                                \
        k_read(&o->a, in + at, lanes, &m->scratch);                                                \
        map(&o->b, &o->a, &m->scratch);                                                            \
        k_write(out + at, lanes, &o->b, &m->scratch);                                              \
    });                                                                                            \
    NAME_wipe(m, sizeof *m)
