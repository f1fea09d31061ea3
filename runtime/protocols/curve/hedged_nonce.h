/* Nonces that hash random bytes with what is signed. */

#include "NAME_scalar.h"
#include "NAME_sha.h"

#define NAME_HEDGE_BYTES 32

/* The seed is SHA-512((random ^ tag) || counter || key || digest) as the counter rises, where the
 * tag names the curve, and the input holds the last three. So the nonce stays secret, and differs
 * between digests and between curves, even if the random bytes repeat or leak. */
NAME_LOCAL void NAME_nonce_hedged(uint8_t *nonce, uint8_t *input, size_t input_bytes,
                                  const uint8_t *random_bytes) {
    uint8_t seed[NAME_SEED_BYTES + NAME_LONGEST_DIGEST];
    uint8_t salt[NAME_HEDGE_BYTES] = {0};
    NAME_MEMCPY(salt, NAME_curve_tag, sizeof NAME_curve_tag);
    for (size_t i = 0; i < NAME_HEDGE_BYTES; i++) {
        salt[i] ^= random_bytes[i];
    }
    for (size_t at = 0; at < NAME_SEED_BYTES; at += 64, input[0]++) {
        NAME_sha sha;
        NAME_sha512_start(&sha);
        NAME_sha_absorb(&sha, salt, NAME_HEDGE_BYTES);
        NAME_sha_absorb(&sha, input, input_bytes);
        NAME_sha_finish(&sha, seed + at);
    }
    NAME_scalar_from_seed(nonce, seed);
}
