/* OpenSSL's GHASH, as the associated data of GCM. Its powers of h are made beforehand. */

#include <openssl/modes.h>

#include "rows.h"

/* In the place of the cipher: h for the zero block, and nothing to mask a tag with. */
static void give_h(const unsigned char in[16], unsigned char out[16], const void *h) {
    static const uint8_t zeros[16] = {0};
    memmove(out, memcmp(in, zeros, 16) ? zeros : h, 16);
}

static void prepare(rows *r) { r->peer = CRYPTO_gcm128_new(r->matrix, give_h); }

static void peer_horner(rows *r) {
    CRYPTO_gcm128_setiv((GCM128_CONTEXT *)r->peer, r->matrix, 12);
    CRYPTO_gcm128_aad((GCM128_CONTEXT *)r->peer, r->in[0], r->bytes);
}

/* The tag has taken in the block of lengths too, so that last step is undone. */
static void finish(rows *r) {
    uint8_t inverse[16];
    CRYPTO_gcm128_tag((GCM128_CONTEXT *)r->peer, r->out[0], 16);
    NAME_field_inv(r->ctx, inverse, r->matrix, 1);
    NAME_field_mul(r->ctx, r->out[0], r->out[0], inverse, 1);
    for (size_t i = 0; i < 8; i++) {
        r->out[0][7 - i] ^= (uint8_t)((uint64_t)8 * r->bytes >> 8 * i);
    }
}
