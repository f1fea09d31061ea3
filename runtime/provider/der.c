/* A signature, between r || s and DER's sequence of two integers. Signatures are public. */

#include "provider.h"

#define SEQUENCE 0x30
#define INTEGER 0x02
#define ONE_LENGTH_BYTE 0x81
#define LONGEST_CONTENT (2 * (3 + GT_MAX_FIELD_BYTES))

static uint8_t *put_integer(uint8_t *out, const uint8_t *number, size_t bytes) {
    while (bytes > 1 && *number == 0) {
        number++;
        bytes--;
    }
    const size_t padding = *number >> 7;
    out[0] = INTEGER;
    out[1] = (uint8_t)(padding + bytes);
    out[2] = 0;
    memcpy(out + 2 + padding, number, bytes);
    return out + 2 + padding + bytes;
}

size_t gt_signature_to_der_vartime(const gt_bundle *bundle, uint8_t *der, const uint8_t *sig) {
    uint8_t content[LONGEST_CONTENT];
    const size_t width = bundle->scalar_bytes;
    const size_t bytes =
        (size_t)(put_integer(put_integer(content, sig, width), sig + width, width) - content);
    size_t at = 0;
    der[at++] = SEQUENCE;
    if (bytes > 127) {
        der[at++] = ONE_LENGTH_BYTE;
    }
    der[at++] = (uint8_t)bytes;
    memcpy(der + at, content, bytes);
    return at + bytes;
}

/* Reads a number in [1, order - 1] at `*at`, and moves past it. */
static int get_integer(const gt_bundle *bundle, uint8_t *number, const uint8_t *der, size_t bytes,
                       size_t *at) {
    if (*at + 2 > bytes || der[*at + 1] > bytes - *at - 2) {
        return 0;
    }
    const uint8_t *digits = der + *at + 2;
    size_t count = der[*at + 1];
    *at += 2 + count;
    while (count > 0 && *digits == 0) {
        digits++;
        count--;
    }
    if (count == 0 || count > bundle->scalar_bytes) {
        return 0;
    }
    memset(number, 0, bundle->scalar_bytes);
    memcpy(number + bundle->scalar_bytes - count, digits, count);
    return memcmp(number, bundle->order, bundle->scalar_bytes) < 0;
}

/* The numbers are read loosely, and accepted only if writing them gives the same bytes. */
int gt_signature_from_der_vartime(const gt_bundle *bundle, uint8_t *sig, const uint8_t *der,
                                  size_t bytes) {
    uint8_t again[3 + LONGEST_CONTENT];
    if (der == NULL || bytes < 2) {
        return 0;
    }
    size_t at = der[1] == ONE_LENGTH_BYTE ? 3 : 2;
    return get_integer(bundle, sig, der, bytes, &at) &&
           get_integer(bundle, sig + bundle->scalar_bytes, der, bytes, &at) &&
           gt_signature_to_der_vartime(bundle, again, sig) == bytes &&
           memcmp(again, der, bytes) == 0;
}
