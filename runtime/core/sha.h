/* SHA-1 and SHA-2 (FIPS 180-4) and HMAC, for nonces. A hash is named by its digest's length. */

#include "NAME_internal.h"

#define NAME_LONGEST_DIGEST 64

/* The fractions of the cube roots of the first primes. SHA-256 takes the top halves. */
static const uint64_t NAME_sha2_steps[80] = {
    0x428a2f98d728ae22U, 0x7137449123ef65cdU, 0xb5c0fbcfec4d3b2fU, 0xe9b5dba58189dbbcU,
    0x3956c25bf348b538U, 0x59f111f1b605d019U, 0x923f82a4af194f9bU, 0xab1c5ed5da6d8118U,
    0xd807aa98a3030242U, 0x12835b0145706fbeU, 0x243185be4ee4b28cU, 0x550c7dc3d5ffb4e2U,
    0x72be5d74f27b896fU, 0x80deb1fe3b1696b1U, 0x9bdc06a725c71235U, 0xc19bf174cf692694U,
    0xe49b69c19ef14ad2U, 0xefbe4786384f25e3U, 0x0fc19dc68b8cd5b5U, 0x240ca1cc77ac9c65U,
    0x2de92c6f592b0275U, 0x4a7484aa6ea6e483U, 0x5cb0a9dcbd41fbd4U, 0x76f988da831153b5U,
    0x983e5152ee66dfabU, 0xa831c66d2db43210U, 0xb00327c898fb213fU, 0xbf597fc7beef0ee4U,
    0xc6e00bf33da88fc2U, 0xd5a79147930aa725U, 0x06ca6351e003826fU, 0x142929670a0e6e70U,
    0x27b70a8546d22ffcU, 0x2e1b21385c26c926U, 0x4d2c6dfc5ac42aedU, 0x53380d139d95b3dfU,
    0x650a73548baf63deU, 0x766a0abb3c77b2a8U, 0x81c2c92e47edaee6U, 0x92722c851482353bU,
    0xa2bfe8a14cf10364U, 0xa81a664bbc423001U, 0xc24b8b70d0f89791U, 0xc76c51a30654be30U,
    0xd192e819d6ef5218U, 0xd69906245565a910U, 0xf40e35855771202aU, 0x106aa07032bbd1b8U,
    0x19a4c116b8d2d0c8U, 0x1e376c085141ab53U, 0x2748774cdf8eeb99U, 0x34b0bcb5e19b48a8U,
    0x391c0cb3c5c95a63U, 0x4ed8aa4ae3418acbU, 0x5b9cca4f7763e373U, 0x682e6ff3d6b2b8a3U,
    0x748f82ee5defb2fcU, 0x78a5636f43172f60U, 0x84c87814a1f0ab72U, 0x8cc702081a6439ecU,
    0x90befffa23631e28U, 0xa4506cebde82bde9U, 0xbef9a3f7b2c67915U, 0xc67178f2e372532bU,
    0xca273eceea26619cU, 0xd186b8c721c0c207U, 0xeada7dd6cde0eb1eU, 0xf57d4f7fee6ed178U,
    0x06f067aa72176fbaU, 0x0a637dc5a2c898a6U, 0x113f9804bef90daeU, 0x1b710b35131c471bU,
    0x28db77f523047d84U, 0x32caab7b40c72493U, 0x3c9ebe0a15c9bebcU, 0x431d67c49c100d4cU,
    0x4cc5d4becb3e42b6U, 0x597f299cfc657e2aU, 0x5fcb6fab3ad6faecU, 0x6c44198c4a475817U};

/* Of the square roots: eight for SHA-256 and SHA-512, then eight for SHA-224 and SHA-384. */
static const uint64_t NAME_sha2_starts[16] = {
    0x6a09e667f3bcc908U, 0xbb67ae8584caa73bU, 0x3c6ef372fe94f82bU, 0xa54ff53a5f1d36f1U,
    0x510e527fade682d1U, 0x9b05688c2b3e6c1fU, 0x1f83d9abfb41bd6bU, 0x5be0cd19137e2179U,
    0xcbbb9d5dc1059ed8U, 0x629a292a367cd507U, 0x9159015a3070dd17U, 0x152fecd8f70e5939U,
    0x67332667ffc00b31U, 0x8eb44a8768581511U, 0xdb0c2e0d64f98fa7U, 0x47b5481dbefa4fa4U};

typedef struct {
    void (*compress)(uint64_t *state,
                     const uint8_t *block); /* so that only those used are linked */
    uint64_t state[8];
    uint8_t block[128];
    size_t length;
    size_t digest_bytes;
    size_t block_bytes;
} NAME_sha;

NAME_INLINE uint32_t NAME_rotate32(uint32_t x, unsigned by) { return x >> by | x << (32 - by); }

NAME_INLINE uint64_t NAME_rotate64(uint64_t x, unsigned by) { return x >> by | x << (64 - by); }

NAME_LOCAL void NAME_sha1_compress(uint64_t *state, const uint8_t *block) {
    static const uint32_t steps[4] = {0x5a827999U, 0x6ed9eba1U, 0x8f1bbcdcU, 0xca62c1d6U};
    uint32_t w[80];
    uint32_t v[5];
    for (size_t i = 0; i < 5; i++) {
        v[i] = (uint32_t)state[i];
    }
    for (size_t i = 0; i < 80; i++) {
        const uint32_t parity = v[1] ^ v[2] ^ v[3];
        const uint32_t choice = v[3] ^ (v[1] & (v[2] ^ v[3]));
        const uint32_t majority = (v[1] & v[2]) ^ (v[3] & (v[1] ^ v[2]));
        const uint32_t mixed = i < 20 ? choice : i >= 40 && i < 60 ? majority : parity;
        w[i] = i < 16 ? (uint32_t)NAME_load_big(block + 4 * i, 4)
                      : NAME_rotate32(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 31);
        const uint32_t step = steps[(i >= 20) + (i >= 40) + (i >= 60)];
        const uint32_t top = NAME_rotate32(v[0], 27) + mixed + v[4] + step + w[i];
        v[4] = v[3];
        v[3] = v[2];
        v[2] = NAME_rotate32(v[1], 2);
        v[1] = v[0];
        v[0] = top;
    }
    for (size_t i = 0; i < 5; i++) {
        state[i] = (uint32_t)(state[i] + v[i]);
    }
}

/* SHA-256 and SHA-512 differ only in their words, their rounds and these amounts. */
#define NAME_SHA2_MIX(bits, x, a, b, c)                                                            \
    (NAME_rotate##bits(x, a) ^ NAME_rotate##bits(x, b) ^ (x) >> (c))
#define NAME_SHA2_ROUND(bits, j, word, a1, a2, a3, e1, e2, e3)                                     \
    do {                                                                                           \
        const uint##bits##_t a = v[(8 - (j)) % 8], b = v[(9 - (j)) % 8], c = v[(10 - (j)) % 8];    \
        const uint##bits##_t e = v[(12 - (j)) % 8], f = v[(13 - (j)) % 8], g = v[(14 - (j)) % 8];  \
        const uint##bits##_t sum =                                                                 \
            v[(15 - (j)) % 8] + (word) +                                                           \
            (uint##bits##_t)(NAME_sha2_steps[i + (j)] >> (64 - (bits))) + (g ^ (e & (f ^ g))) +    \
            (NAME_rotate##bits(e, e1) ^ NAME_rotate##bits(e, e2) ^ NAME_rotate##bits(e, e3));      \
        v[(11 - (j)) % 8] += sum;                                                                  \
        v[(15 - (j)) % 8] =                                                                        \
            sum + ((a & b) ^ (c & (a ^ b))) +                                                      \
            (NAME_rotate##bits(a, a1) ^ NAME_rotate##bits(a, a2) ^ NAME_rotate##bits(a, a3));      \
    } while (0)

#if NAME_PROFILE_SMALL
/* One round in the loop, and only the last 16 words of the schedule. */
#define NAME_SHA2_COMPRESS(bits, rounds, x1, x2, x3, y1, y2, y3, ...)                              \
    uint##bits##_t w[16];                                                                          \
    uint##bits##_t v[8];                                                                           \
    for (size_t i = 0; i < 8; i++) {                                                               \
        v[i] = (uint##bits##_t)state[i];                                                           \
    }                                                                                              \
    for (size_t i = 0; i < (rounds); i++) {                                                        \
        if (i < 16) {                                                                              \
            w[i] = (uint##bits##_t)NAME_load_big(block + i * sizeof *w, sizeof *w);                \
        } else {                                                                                   \
            const uint##bits##_t x = w[(i + 1) % 16], y = w[(i + 14) % 16];                        \
            w[i % 16] += w[(i + 9) % 16] + NAME_SHA2_MIX(bits, x, x1, x2, x3) +                    \
                         NAME_SHA2_MIX(bits, y, y1, y2, y3);                                       \
        }                                                                                          \
        NAME_SHA2_ROUND(bits, 0, w[i % 16], __VA_ARGS__);                                          \
        const uint##bits##_t first = v[7];                                                         \
        for (size_t j = 7; j > 0; j--) {                                                           \
            v[j] = v[j - 1];                                                                       \
            NAME_KEEP_LOOP();                                                                      \
        }                                                                                          \
        v[0] = first;                                                                              \
    }                                                                                              \
    for (size_t i = 0; i < 8; i++) {                                                               \
        state[i] = (uint##bits##_t)(state[i] + v[i]);                                              \
    }
#else
#define NAME_SHA2_COMPRESS(bits, rounds, x1, x2, x3, y1, y2, y3, ...)                              \
    uint##bits##_t w[rounds];                                                                      \
    uint##bits##_t v[8];                                                                           \
    for (size_t i = 0; i < 16; i++) {                                                              \
        w[i] = (uint##bits##_t)NAME_load_big(block + i * sizeof *w, sizeof *w);                    \
    }                                                                                              \
    for (size_t i = 16; i < (rounds); i++) {                                                       \
        const uint##bits##_t x = w[i - 15], y = w[i - 2];                                          \
        w[i] = w[i - 16] + w[i - 7] + NAME_SHA2_MIX(bits, x, x1, x2, x3) +                         \
               NAME_SHA2_MIX(bits, y, y1, y2, y3);                                                 \
    }                                                                                              \
    for (size_t i = 0; i < 8; i++) {                                                               \
        v[i] = (uint##bits##_t)state[i];                                                           \
    }                                                                                              \
    for (size_t i = 0; i < (rounds); i += 8) {                                                     \
        NAME_SHA2_ROUND(bits, 0, w[i + 0], __VA_ARGS__);                                           \
        NAME_SHA2_ROUND(bits, 1, w[i + 1], __VA_ARGS__);                                           \
        NAME_SHA2_ROUND(bits, 2, w[i + 2], __VA_ARGS__);                                           \
        NAME_SHA2_ROUND(bits, 3, w[i + 3], __VA_ARGS__);                                           \
        NAME_SHA2_ROUND(bits, 4, w[i + 4], __VA_ARGS__);                                           \
        NAME_SHA2_ROUND(bits, 5, w[i + 5], __VA_ARGS__);                                           \
        NAME_SHA2_ROUND(bits, 6, w[i + 6], __VA_ARGS__);                                           \
        NAME_SHA2_ROUND(bits, 7, w[i + 7], __VA_ARGS__);                                           \
    }                                                                                              \
    for (size_t i = 0; i < 8; i++) {                                                               \
        state[i] = (uint##bits##_t)(state[i] + v[i]);                                              \
    }
#endif

NAME_LOCAL void NAME_sha256_compress(uint64_t *state, const uint8_t *block){
    NAME_SHA2_COMPRESS(32, 64, 7, 18, 3, 17, 19, 10, 2, 13, 22, 6, 11, 25)}

NAME_LOCAL void NAME_sha512_compress(uint64_t *state, const uint8_t *block){
    NAME_SHA2_COMPRESS(64, 80, 1, 8, 7, 19, 61, 6, 28, 34, 39, 14, 18, 41)}

NAME_INLINE int NAME_sha_exists(size_t digest_bytes) {
    return digest_bytes == 20 || digest_bytes == 28 || digest_bytes == 32 || digest_bytes == 48 ||
           digest_bytes == 64;
}

NAME_LOCAL void NAME_sha512_start(NAME_sha *sha) {
    NAME_MEMCPY(sha->state, NAME_sha2_starts, sizeof sha->state);
    sha->compress = NAME_sha512_compress;
    sha->length = 0;
    sha->digest_bytes = 64;
    sha->block_bytes = 128;
}

NAME_LOCAL void NAME_sha_start(NAME_sha *sha, size_t digest_bytes) {
    static const uint32_t sha1[8] = {0x67452301U, 0xefcdab89U, 0x98badcfeU, 0x10325476U,
                                     0xc3d2e1f0U};
    const uint64_t *start = NAME_sha2_starts + (digest_bytes == 28 || digest_bytes == 48 ? 8 : 0);
    NAME_sha512_start(sha);
    for (size_t i = 0; i < 8; i++) {
        sha->state[i] = digest_bytes == 20 ? sha1[i] : start[i] >> (digest_bytes == 32 ? 32 : 0);
    }
    sha->digest_bytes = digest_bytes;
    if (digest_bytes <= 32) {
        sha->compress = digest_bytes == 20 ? NAME_sha1_compress : NAME_sha256_compress;
        sha->block_bytes = 64;
    }
}

NAME_INLINE void NAME_sha_compress(NAME_sha *sha) { sha->compress(sha->state, sha->block); }

NAME_LOCAL void NAME_sha_absorb(NAME_sha *sha, const uint8_t *data, size_t bytes) {
    while (bytes) {
        const size_t used = sha->length & (sha->block_bytes - 1);
        const size_t taken = NAME_MIN(bytes, sha->block_bytes - used);
        NAME_MEMCPY(sha->block + used, data, taken);
        sha->length += taken;
        data += taken;
        bytes -= taken;
        if (used + taken == sha->block_bytes) {
            NAME_sha_compress(sha);
        }
    }
}

NAME_LOCAL void NAME_sha_finish(NAME_sha *sha, uint8_t *digest) {
    const size_t used = sha->length & (sha->block_bytes - 1);
    NAME_MEMSET(sha->block + used, 0, sha->block_bytes - used);
    sha->block[used] = 0x80;
    if (used >= sha->block_bytes - sha->block_bytes / 8) {
        NAME_sha_compress(sha);
        NAME_MEMSET(sha->block, 0, sha->block_bytes);
    }
    NAME_store_big(sha->block + sha->block_bytes - 8, (uint64_t)sha->length * 8, 8);
    NAME_sha_compress(sha);
    for (size_t i = 0; i < 8; i++) {
        if (sha->digest_bytes > 32) {
            NAME_store_big(sha->block + 8 * i, sha->state[i], 8);
        } else {
            NAME_store_big(sha->block + 4 * i, sha->state[i], 4);
        }
    }
    NAME_MEMCPY(digest, sha->block, sha->digest_bytes);
}

/* Starts a hash on a key as long as its digest, under one of HMAC's two pads. */
NAME_LOCAL void NAME_hmac_start(NAME_sha *sha, size_t digest_bytes, const uint8_t *key,
                                uint8_t pad) {
    NAME_sha_start(sha, digest_bytes);
    NAME_MEMSET(sha->block, pad, sha->block_bytes);
    for (size_t i = 0; i < digest_bytes; i++) {
        sha->block[i] ^= key[i];
    }
    sha->length = sha->block_bytes;
    NAME_sha_compress(sha);
}

/* HMAC of a value as long as the digest, followed by `more`. The output may be either input. */
NAME_LOCAL void NAME_hmac(uint8_t *out, size_t digest_bytes, const uint8_t *key,
                          const uint8_t *value, const uint8_t *more, size_t more_bytes) {
    NAME_sha sha;
    uint8_t inner[NAME_LONGEST_DIGEST];
    NAME_hmac_start(&sha, digest_bytes, key, 0x36);
    NAME_sha_absorb(&sha, value, digest_bytes);
    NAME_sha_absorb(&sha, more, more_bytes);
    NAME_sha_finish(&sha, inner);
    NAME_hmac_start(&sha, digest_bytes, key, 0x5c);
    NAME_sha_absorb(&sha, inner, digest_bytes);
    NAME_sha_finish(&sha, out);
}
