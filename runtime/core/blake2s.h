/* Unkeyed BLAKE2s with 32 bytes of output (RFC 7693), on many messages of one shape. */

#include "NAME_order.h"

#define NAME_BLAKE2S_BYTES 32
#define NAME_BLAKE2S_LANES 8

/* A part of every message, which may be NULL if it is empty. That of message i starts at
 * data + (i >> shift) * stride. */
typedef struct {
    const uint8_t *data;
    size_t bytes;
    size_t stride;
    unsigned shift;
} NAME_part;

static const uint32_t NAME_blake2s_start[8] = {0x6a09e667U, 0xbb67ae85U, 0x3c6ef372U, 0xa54ff53aU,
                                               0x510e527fU, 0x9b05688cU, 0x1f83d9abU, 0x5be0cd19U};

/* The order in which each round takes the message's words: a hexadecimal digit each. */
static const uint64_t NAME_blake2s_orders[10] = {
    0x0123456789abcdefU, 0xea489fd61c02b753U, 0xb8c052fdae367194U, 0x7931dcbe265a40f8U,
    0x905724afe1bc683dU, 0x2c6a0b834d75fe19U, 0xc51fed4a0763928bU, 0xdb7ec13950f4862aU,
    0x6fe9b308c2d714a5U, 0xa2847615fb9e3cd0U};

/* Pins emit nothing. They keep the compiler from regrouping a step, or from holding the block's
 * words in registers that the state needs. */
#if NAME_HAS_ASM && !defined(NAME_NO_PINS)
#define NAME_BLAKE2S_PIN(kind, x) __asm__("" : kind(x))
#else
#define NAME_BLAKE2S_PIN(kind, x) (void)0
#endif

#define NAME_BLAKE2S_STEP(kind, sum, other, mixed, by)                                             \
    v[sum] += v[other];                                                                            \
    v[mixed] ^= v[sum];                                                                            \
    v[mixed] = v[mixed] >> (by) | v[mixed] << (32 - (by));                                         \
    NAME_BLAKE2S_PIN(kind, v[mixed])

/* Half of the function G, on the word m. */
#define NAME_BLAKE2S_HALF(kind, a, b, c, d, is_second)                                             \
    v[a] += m;                                                                                     \
    NAME_BLAKE2S_PIN(kind, v[a]);                                                                  \
    NAME_BLAKE2S_STEP(kind, a, b, d, (is_second) ? 8 : 16);                                        \
    NAME_BLAKE2S_STEP(kind, c, d, b, (is_second) ? 7 : 12)

#define NAME_BLAKE2S_WORD(i) s->block[NAME_blake2s_orders[round] >> (60 - 4 * (i)) & 15]

#define NAME_BLAKE2S_MIX(kind, i, a, b, c, d)                                                      \
    NAME_MEMCPY(&m, NAME_BLAKE2S_WORD(2 * (i)) + lane, sizeof m);                                  \
    NAME_BLAKE2S_HALF(kind, a, b, c, d, 0);                                                        \
    NAME_MEMCPY(&m, NAME_BLAKE2S_WORD(2 * (i) + 1) + lane, sizeof m);                              \
    NAME_BLAKE2S_HALF(kind, a, b, c, d, 1)

/* Word i of each lane is in row i. */
typedef struct {
    uint32_t state[8][NAME_BLAKE2S_LANES];
    uint32_t block[16][NAME_BLAKE2S_LANES];
    uint64_t length;
    uint32_t last; /* all ones for the last block */
} NAME_blake2s_lanes;

/* Defines the compression function, on as many lanes from `lane` on as the type `word` has. */
/* NOLINTBEGIN(bugprone-macro-parentheses): those are a type and attributes */
#define NAME_BLAKE2S_COMPRESSION(name, word, kind, attributes)                                     \
    NAME_LOCAL NAME_NOINLINE attributes void name(NAME_blake2s_lanes *s, size_t lane) {            \
        const word zero = {0};                                                                     \
        word v[16];                                                                                \
        word m;                                                                                    \
        NAME_UNROLL for (size_t i = 0; i < 8; i++) {                                               \
            NAME_MEMCPY(&v[i], &s->state[i][lane], sizeof m);                                      \
            v[i + 8] = zero + NAME_blake2s_start[i];                                               \
        }                                                                                          \
        v[12] ^= (uint32_t)s->length;                                                              \
        v[13] ^= (uint32_t)(s->length >> 32);                                                      \
        v[14] ^= s->last;                                                                          \
        NAME_UNROLL for (size_t round = 0; round < 10; round++) {                                  \
            NAME_BLAKE2S_MIX(kind, 0, 0, 4, 8, 12);                                                \
            NAME_BLAKE2S_MIX(kind, 1, 1, 5, 9, 13);                                                \
            NAME_BLAKE2S_MIX(kind, 2, 2, 6, 10, 14);                                               \
            NAME_BLAKE2S_MIX(kind, 3, 3, 7, 11, 15);                                               \
            NAME_BLAKE2S_MIX(kind, 4, 0, 5, 10, 15);                                               \
            NAME_BLAKE2S_MIX(kind, 5, 1, 6, 11, 12);                                               \
            NAME_BLAKE2S_MIX(kind, 6, 2, 7, 8, 13);                                                \
            NAME_BLAKE2S_MIX(kind, 7, 3, 4, 9, 14);                                                \
            NAME_BLAKE2S_PIN("+r", s);                                                             \
        }                                                                                          \
        NAME_UNROLL for (size_t i = 0; i < 8; i++) {                                               \
            NAME_MEMCPY(&m, &s->state[i][lane], sizeof m);                                         \
            m ^= v[i] ^ v[i + 8];                                                                  \
            NAME_MEMCPY(&s->state[i][lane], &m, sizeof m);                                         \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

NAME_BLAKE2S_COMPRESSION(NAME_blake2s_compress1, uint32_t, "+r", )

#if NAME_HAS_ASM && defined(__SSE2__)
#define NAME_BLAKE2S_BY_FOURS "+x"
#elif NAME_HAS_ASM && defined(__ARM_NEON)
#define NAME_BLAKE2S_BY_FOURS "+w"
#endif

#ifdef NAME_BLAKE2S_BY_FOURS
typedef uint32_t NAME_four_words __attribute__((vector_size(16)));
NAME_BLAKE2S_COMPRESSION(NAME_blake2s_compress4, NAME_four_words, NAME_BLAKE2S_BY_FOURS, )
#endif

#if NAME_HAS_ASM && defined(__SSE2__) && NAME_BUILDS_AVX2 && defined(NAME_HAS_AVX2_KERNEL)
#define NAME_BLAKE2S_BY_EIGHTS
typedef uint32_t NAME_eight_words __attribute__((vector_size(32)));
NAME_BLAKE2S_COMPRESSION(NAME_blake2s_compress8, NAME_eight_words, "+x", NAME_TARGET("avx2"))

NAME_INLINE NAME_four_words NAME_turned(NAME_four_words x, size_t by) {
    const NAME_four_words turned = {x[by % 4], x[(by + 1) % 4], x[(by + 2) % 4], x[(by + 3) % 4]};
    return turned;
}

/* Lane 0 alone, with a row of its state in each vector. To line up the diagonals, all rows turn but
 * the second, which is the last to be ready. */
NAME_LOCAL NAME_NOINLINE
NAME_TARGET("avx2") void NAME_blake2s_compress_rows(NAME_blake2s_lanes *s) {
    const NAME_four_words counters = {(uint32_t)s->length, (uint32_t)(s->length >> 32), s->last, 0};
    NAME_four_words v[4];
    NAME_MEMCPY(v + 2, NAME_blake2s_start, sizeof NAME_blake2s_start);
    v[3] ^= counters;
    NAME_UNROLL
    for (size_t i = 0; i < 2; i++) {
        const NAME_four_words row = {s->state[4 * i][0], s->state[4 * i + 1][0],
                                     s->state[4 * i + 2][0], s->state[4 * i + 3][0]};
        v[i] = row;
    }
    NAME_UNROLL
    for (size_t round = 0; round < 10; round++) {
        NAME_UNROLL
        for (size_t step = 0; step < 4; step++) {
            const size_t at = step / 2 * 8 + step % 2;
            const NAME_four_words words = {*NAME_BLAKE2S_WORD(at), *NAME_BLAKE2S_WORD(at + 2),
                                           *NAME_BLAKE2S_WORD(at + 4), *NAME_BLAKE2S_WORD(at + 6)};
            const NAME_four_words m = NAME_turned(words, step / 2 * 3);
            NAME_BLAKE2S_HALF("+x", 0, 1, 2, 3, step % 2);
            if (step % 2) {
                v[0] = NAME_turned(v[0], 4 - step);
                v[2] = NAME_turned(v[2], step);
                v[3] = NAME_turned(v[3], 2);
            }
        }
        NAME_BLAKE2S_PIN("+r", s);
    }
    NAME_UNROLL
    for (size_t i = 0; i < 8; i++) {
        s->state[i][0] ^= (v[i / 4] ^ v[i / 4 + 2])[i % 4];
    }
}
#endif

/* Takes in a block of 64 bytes for each lane. */
NAME_LOCAL void NAME_blake2s_absorb(NAME_blake2s_lanes *s, unsigned features, const uint8_t *in,
                                    size_t lanes) {
    size_t lane = 0;
    for (size_t each = 0; each < lanes; each++) {
        NAME_UNROLL
        for (size_t i = 0; i < 16; i++, in += 4) {
            s->block[i][each] = (uint32_t)NAME_load_little(in, 4);
        }
    }
    (void)features;
#ifdef NAME_BLAKE2S_BY_EIGHTS
    if (features & NAME_CPU_AVX2) {
        if (lanes == 1) {
            NAME_blake2s_compress_rows(s);
        } else {
            NAME_blake2s_compress8(s, 0);
        }
        return;
    }
#endif
#ifdef NAME_BLAKE2S_BY_FOURS
    for (; lane + 1 < lanes; lane += 4) {
        NAME_blake2s_compress4(s, lane);
    }
#endif
    for (; lane < lanes; lane++) {
        NAME_blake2s_compress1(s, lane);
    }
}

NAME_INLINE void NAME_blake2s_some(uint8_t *out, unsigned features, const NAME_part *parts,
                                   size_t part_count, size_t first, size_t lanes) {
    uint8_t blocks[64 * NAME_BLAKE2S_LANES];
    NAME_blake2s_lanes s;
    size_t filled = 0;
    s.length = s.last = 0;
    NAME_MEMSET(s.block, 0, sizeof s.block);
    NAME_UNROLL
    for (size_t i = 0; i < 8; i++) {
        for (size_t lane = 0; lane < NAME_BLAKE2S_LANES; lane++) {
            s.state[i][lane] = NAME_blake2s_start[i] ^ (i ? 0 : 0x01010020U); /* the parameters */
        }
    }
    NAME_MEMSET(blocks, 0, 64 * lanes);
    for (const NAME_part *part = parts; part < parts + part_count; part++) {
        for (size_t done = 0; done < part->bytes;) {
            if (filled == 64) {
                NAME_blake2s_absorb(&s, features, blocks, lanes);
                NAME_MEMSET(blocks, 0, 64 * lanes);
                filled = 0;
            }
            const size_t bytes = NAME_MIN(64 - filled, part->bytes - done);
            for (size_t lane = 0; lane < lanes; lane++) {
                const uint8_t *item = part->data + ((first + lane) >> part->shift) * part->stride;
                NAME_MEMCPY(blocks + 64 * lane + filled, item + done, bytes);
            }
            done += bytes;
            filled += bytes;
            s.length += bytes;
        }
    }
    s.last = ~s.last;
    NAME_blake2s_absorb(&s, features, blocks, lanes);
    for (size_t lane = 0; lane < lanes; lane++) {
        NAME_UNROLL
        for (size_t i = 0; i < 8; i++, out += 4) {
            NAME_store_little(out, s.state[i][lane], 4);
        }
    }
}

/* Hashes n messages, each made of the parts, with the CPU's `features`. It wipes nothing. */
NAME_LOCAL NAME_NOINLINE void NAME_blake2s(uint8_t *out, unsigned features, const NAME_part *parts,
                                           size_t part_count, size_t n) {
    for (size_t i = 0; i < n; i += NAME_BLAKE2S_LANES) {
        NAME_blake2s_some(out + i * NAME_BLAKE2S_BYTES, features, parts, part_count, i,
                          NAME_MIN(NAME_BLAKE2S_LANES, n - i));
    }
}
