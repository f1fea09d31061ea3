/* Unkeyed BLAKE2s with 32 bytes of output (RFC 7693), on many messages of one shape. */

#include "NAME_internal.h"

#define NAME_BLAKE2S_BYTES 32

/* A part of every message. That of item i starts at data + i * stride, and may be NULL if empty. */
typedef struct {
    const uint8_t *data;
    size_t bytes;
    size_t stride;
} NAME_part;

static const uint32_t NAME_blake2s_start[8] = {0x6a09e667U, 0xbb67ae85U, 0x3c6ef372U, 0xa54ff53aU,
                                               0x510e527fU, 0x9b05688cU, 0x1f83d9abU, 0x5be0cd19U};

/* The order in which each round takes the message's words: a hexadecimal digit each. */
static const uint64_t NAME_blake2s_orders[10] = {
    0x0123456789abcdefU, 0xea489fd61c02b753U, 0xb8c052fdae367194U, 0x7931dcbe265a40f8U,
    0x905724afe1bc683dU, 0x2c6a0b834d75fe19U, 0xc51fed4a0763928bU, 0xdb7ec13950f4862aU,
    0x6fe9b308c2d714a5U, 0xa2847615fb9e3cd0U};

#define NAME_BLAKE2S_STEP(sum, other, addend, mixed, by)                                           \
    v[sum] += (addend) + v[other];                                                                 \
    v[mixed] ^= v[sum];                                                                            \
    v[mixed] = v[mixed] >> (by) | v[mixed] << (32 - (by))

#define NAME_BLAKE2S_MIX(i, a, b, c, d)                                                            \
    NAME_BLAKE2S_STEP(a, b, m[order >> (60 - 8 * (i)) & 15], d, 16);                               \
    NAME_BLAKE2S_STEP(c, d, 0U, b, 12);                                                            \
    NAME_BLAKE2S_STEP(a, b, m[order >> (56 - 8 * (i)) & 15], d, 8);                                \
    NAME_BLAKE2S_STEP(c, d, 0U, b, 7)

/* Defines the compression function on a type of word: an integer, or a vector of them. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `word` is a type */
#define NAME_BLAKE2S_COMPRESSION(name, word)                                                       \
    NAME_LOCAL NAME_NOINLINE void name(word *h, const word *m, uint64_t length, int is_last) {     \
        const word zero = {0};                                                                     \
        word v[16];                                                                                \
        NAME_UNROLL for (size_t i = 0; i < 8; i++) {                                               \
            v[i] = h[i];                                                                           \
            v[i + 8] = zero + NAME_blake2s_start[i];                                               \
        }                                                                                          \
        v[12] ^= (uint32_t)length;                                                                 \
        v[13] ^= (uint32_t)(length >> 32);                                                         \
        v[14] ^= 0 - (uint32_t)is_last;                                                            \
        NAME_UNROLL for (size_t round = 0; round < 10; round++) {                                  \
            const uint64_t order = NAME_blake2s_orders[round];                                     \
            NAME_BLAKE2S_MIX(0, 0, 4, 8, 12);                                                      \
            NAME_BLAKE2S_MIX(1, 1, 5, 9, 13);                                                      \
            NAME_BLAKE2S_MIX(2, 2, 6, 10, 14);                                                     \
            NAME_BLAKE2S_MIX(3, 3, 7, 11, 15);                                                     \
            NAME_BLAKE2S_MIX(4, 0, 5, 10, 15);                                                     \
            NAME_BLAKE2S_MIX(5, 1, 6, 11, 12);                                                     \
            NAME_BLAKE2S_MIX(6, 2, 7, 8, 13);                                                      \
            NAME_BLAKE2S_MIX(7, 3, 4, 9, 14);                                                      \
        }                                                                                          \
        NAME_UNROLL for (size_t i = 0; i < 8; i++) { h[i] ^= v[i] ^ v[i + 8]; }                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

NAME_BLAKE2S_COMPRESSION(NAME_blake2s_compress, uint32_t)

/* Four messages at a time, in the vectors that every CPU of the architecture has. */
#if NAME_HAS_ASM && (defined(__SSE2__) || defined(__ARM_NEON) || defined(__wasm_simd128__))
#define NAME_BLAKE2S_LANES 4
typedef uint32_t NAME_blake2s_word __attribute__((vector_size(16)));
NAME_BLAKE2S_COMPRESSION(NAME_blake2s_compress_lanes, NAME_blake2s_word)
#else
#define NAME_BLAKE2S_LANES 1
typedef uint32_t NAME_blake2s_word;
#define NAME_blake2s_compress_lanes NAME_blake2s_compress
#endif

/* Word i of a lane is at i * lanes + lane. */
typedef union {
    uint32_t word[16 * NAME_BLAKE2S_LANES];
    NAME_blake2s_word vector[16];
} NAME_blake2s_words;

NAME_INLINE void NAME_blake2s_absorb(NAME_blake2s_words *h, const uint8_t *blocks, size_t lanes,
                                     uint64_t length, int is_last) {
    NAME_blake2s_words m;
    NAME_UNROLL for (size_t i = 0; i < 16; i++) {
        NAME_UNROLL for (size_t lane = 0; lane < lanes; lane++) {
            const uint8_t *in = blocks + 64 * lane + 4 * i;
            m.word[i * lanes + lane] = (uint32_t)in[0] | (uint32_t)in[1] << 8 |
                                       (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
        }
    }
    if (lanes == 1) {
        NAME_blake2s_compress(h->word, m.word, length, is_last);
    } else {
        NAME_blake2s_compress_lanes(h->vector, m.vector, length, is_last);
    }
}

NAME_INLINE void NAME_blake2s_lanes(uint8_t *out, const NAME_part *parts, size_t part_count,
                                    size_t first, size_t lanes) {
    uint8_t blocks[64 * NAME_BLAKE2S_LANES];
    NAME_blake2s_words h;
    uint64_t length = 0;
    size_t filled = 0;
    for (size_t i = 0; i < 8 * lanes; i++) {
        h.word[i] = NAME_blake2s_start[i / lanes] ^ (i < lanes ? 0x01010020U : 0); /* parameters */
    }
    memset(blocks, 0, 64 * lanes);
    for (const NAME_part *part = parts; part < parts + part_count; part++) {
        for (size_t done = 0; done < part->bytes;) {
            if (filled == 64) {
                NAME_blake2s_absorb(&h, blocks, lanes, length, 0);
                memset(blocks, 0, 64 * lanes);
                filled = 0;
            }
            const size_t bytes = NAME_MIN(64 - filled, part->bytes - done);
            for (size_t lane = 0; lane < lanes; lane++) {
                memcpy(blocks + 64 * lane + filled,
                       part->data + (first + lane) * part->stride + done, bytes);
            }
            done += bytes;
            filled += bytes;
            length += bytes;
        }
    }
    NAME_blake2s_absorb(&h, blocks, lanes, length, 1);
    for (size_t lane = 0; lane < lanes; lane++) {
        NAME_UNROLL for (size_t i = 0; i < 8; i++, out += 4) {
            const uint32_t word = h.word[i * lanes + lane];
            out[0] = (uint8_t)word;
            out[1] = (uint8_t)(word >> 8);
            out[2] = (uint8_t)(word >> 16);
            out[3] = (uint8_t)(word >> 24);
        }
    }
}

/* Hashes n messages, each made of the parts. The caller wipes the stack. */
NAME_LOCAL NAME_NOINLINE void NAME_blake2s(uint8_t *out, const NAME_part *parts, size_t part_count,
                                           size_t n) {
    size_t i = 0;
    for (; n - i >= NAME_BLAKE2S_LANES; i += NAME_BLAKE2S_LANES) {
        NAME_blake2s_lanes(out + i * NAME_BLAKE2S_BYTES, parts, part_count, i, NAME_BLAKE2S_LANES);
    }
    for (; i < n; i++) {
        NAME_blake2s_lanes(out + i * NAME_BLAKE2S_BYTES, parts, part_count, i, 1);
    }
}
