/* Where an item keeps each of its bytes. Bundles for curves are always big-endian. */

#include "NAME_internal.h"

/* Little-endian words of 1, 2, 4 or 8 bytes. */
NAME_INLINE uint64_t NAME_load_little(const uint8_t *in, size_t bytes) {
    uint64_t word = 0;
#if NAME_CPU_IS_LITTLE_ENDIAN
    NAME_MEMCPY(&word, in, bytes);
#else
    for (size_t i = bytes; i-- > 0;) {
        word = word << 8 | in[i];
    }
#endif
    return word;
}

NAME_INLINE void NAME_store_little(uint8_t *out, uint64_t word, size_t bytes) {
#if NAME_CPU_IS_LITTLE_ENDIAN
    NAME_MEMCPY(out, &word, bytes);
#else
    for (size_t i = 0; i < bytes; i++, word >>= 8) {
        out[i] = (uint8_t)word;
    }
#endif
}

/* The `width` bytes, 1 to 8, that hold an item's coefficients from 8 * low upward. Kernels see to
 * the order of the bits within each. */
NAME_INLINE uint64_t NAME_load_part(const uint8_t *item, size_t bytes, size_t low, size_t width) {
    if (NAME_LITTLE_ENDIAN && NAME_PROFILE_SMALL) {
        return NAME_load_little(item + low, width);
    }
    if (NAME_LITTLE_ENDIAN) {
        const size_t rest = width - NAME_PIECE(width);
        return NAME_load_little(item + low + rest, NAME_PIECE(width)) << 8 * rest |
               NAME_load_little(item + low, NAME_PIECE(width));
    }
    return NAME_load_big(item + bytes - low - width, width);
}

NAME_INLINE void NAME_store_part(uint8_t *item, size_t bytes, size_t low, size_t width,
                                 uint64_t word) {
    if (NAME_LITTLE_ENDIAN && NAME_PROFILE_SMALL) {
        NAME_store_little(item + low, word, width);
    } else if (NAME_LITTLE_ENDIAN) {
        const size_t rest = width - NAME_PIECE(width);
        NAME_store_little(item + low + rest, word >> 8 * rest, NAME_PIECE(width));
        NAME_store_little(item + low, word, NAME_PIECE(width));
    } else {
        NAME_store_big(item + bytes - low - width, word, width);
    }
}
