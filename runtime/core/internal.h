/* What the public functions and the kernels share. */

#include "NAME.h"
#include "NAME_compiler.h"
#include "NAME_target.h"

/* The plus makes an integer of an enumerator, which C++ would not mix with one. */
#define NAME_MIN(x, y) (+(x) < +(y) ? +(x) : +(y))
#define NAME_MAX(x, y) (+(x) > +(y) ? +(x) : +(y))
#define NAME_BASE_DEGREE (NAME_DEGREE / NAME_HALVES)
#define NAME_BASE_BYTES (NAME_FIELD_BYTES / NAME_HALVES)
#define NAME_BASE_WORDS ((NAME_BASE_DEGREE + 63) / 64)
#define NAME_FIELD_WORDS (NAME_HALVES * NAME_BASE_WORDS)

/* The arrays of one call. */
typedef struct {
    uint8_t *out;
    const uint8_t *in[3];
    uint8_t *spare; /* as large as `out`, for a routine that takes several steps */
    int only_x;     /* whether the y of each multiple may be left out */
} NAME_job;

/* Does items first .. first + count - 1 of a job, in 64-byte aligned memory. */
typedef void NAME_routine(void *memory, const NAME_job *job, size_t first, size_t count);

typedef struct {
    const char *name;
    unsigned features; /* that the CPU must have */
    unsigned log_lanes;
    size_t block_bytes;
    size_t memory_bytes;
    uint32_t spill_bytes; /* of stack, in which a routine on the field may leave values */
    NAME_routine *routines[NAME_ROUTINE_COUNT];
} NAME_kernel_table;

/* The plan's cycles for a routine: so many a call, and so many more a block. */
typedef struct {
    uint32_t call;
    uint32_t block;
} NAME_cost;

typedef struct {
    const NAME_kernel_table *table;
    int by_default; /* 0 if it suits this platform only when it is named, or has no rival */
#if !NAME_PROFILE_SMALL
    uint32_t wipe_bytes; /* of stack, in which any function may leave values on this kernel */
    NAME_cost costs[NAME_ROUTINE_COUNT];
#endif
} NAME_kernel_entry;

#if NAME_HAS_ASM && !NAME_PROFILE_SMALL && defined(__x86_64__)
/* Beyond this, glibc's memset takes `rep stosb`, which in the first cache of a Zen 3 is slower. */
#define NAME_WIPE_PART ((size_t)2048)

NAME_LOCAL NAME_NOINLINE void NAME_wipe_in_parts(uint8_t *memory, size_t bytes) {
    for (size_t done = 0, part = 0; done < bytes; done += part) {
        part = bytes > 32768 ? bytes : NAME_MIN(bytes - done, NAME_WIPE_PART);
        __asm__("" : "+r"(part));
        NAME_MEMSET(memory + done, 0, part);
        __asm__ __volatile__("" : : "r"(memory) : "memory");
    }
}
#endif

/* Clears memory in a way that the compiler cannot drop. */
NAME_INLINE void NAME_wipe(void *memory, size_t bytes) {
#ifdef NAME_WIPE_PART
    if (bytes > NAME_WIPE_PART) {
        NAME_wipe_in_parts((uint8_t *)memory, bytes);
        return;
    }
#endif
#if NAME_HAS_ASM
#if !defined(__clang__) && !NAME_PROFILE_SMALL
    /* With a bound on the size, gcc would choose the slow `rep stos` for all but the shortest. */
    if (__builtin_constant_p(bytes) && bytes % 16 == 0 && bytes <= 256) {
        NAME_UNROLL
        for (size_t done = 0; done < bytes; done += 16) {
            NAME_MEMSET((uint8_t *)memory + done, 0, 16);
        }
        __asm__ __volatile__("" : : "r"(memory) : "memory");
        return;
    }
    __asm__("" : "+r"(bytes));
#endif
    NAME_MEMSET(memory, 0, bytes);
    __asm__ __volatile__("" : : "r"(memory) : "memory");
#else
    volatile uint8_t *target = (volatile uint8_t *)memory;
    for (size_t i = 0; i < bytes; i++) {
        target[i] = 0;
    }
#endif
}

/* Hides a value from the compiler, which would otherwise turn a mask into a branch. */
NAME_INLINE uint32_t NAME_opaque(uint32_t value) {
#if NAME_HAS_ASM && !defined(NAME_NO_PINS)
    __asm__("" : "+r"(value));
    return value;
#else
    volatile uint32_t copy = value;
    return copy;
#endif
}

/* 1 or 0. */
NAME_INLINE uint32_t NAME_is_nonzero(uint64_t value) {
    const uint32_t folded = NAME_opaque((uint32_t)value | (uint32_t)(value >> 32));
    return NAME_opaque((folded | (0 - folded)) >> 31);
}

#if NAME_HAS_ASM && !NAME_PROFILE_SMALL && defined(__BYTE_ORDER__) &&                              \
    __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define NAME_CPU_IS_LITTLE_ENDIAN 1
#else
#define NAME_CPU_IS_LITTLE_ENDIAN 0 /* or not known to be, or loops over bytes are shorter */
#endif

/* Big-endian words of 1, 2, 4 or 8 bytes. Compilers do not reliably make one move of the loops. */
#if NAME_CPU_IS_LITTLE_ENDIAN
NAME_INLINE uint64_t NAME_load_piece(const uint8_t *in, size_t bytes) {
    uint64_t word = 0;
    NAME_MEMCPY(&word, in, bytes);
    return bytes > 4 ? __builtin_bswap64(word)
                     : __builtin_bswap32((uint32_t)word) >> (32 - 8 * bytes);
}

NAME_INLINE void NAME_store_piece(uint8_t *out, uint64_t word, size_t bytes) {
    word =
        bytes > 4 ? __builtin_bswap64(word) : __builtin_bswap32((uint32_t)word << (32 - 8 * bytes));
    NAME_MEMCPY(out, &word, bytes);
}
#else
NAME_INLINE uint64_t NAME_load_piece(const uint8_t *in, size_t bytes) {
    uint64_t word = 0;
    for (size_t i = 0; i < bytes; i++) {
        word = word << 8 | in[i];
    }
    return word;
}

NAME_INLINE void NAME_store_piece(uint8_t *out, uint64_t word, size_t bytes) {
    for (size_t i = bytes; i-- > 0; word >>= 8) {
        out[i] = (uint8_t)word;
    }
}
#endif

/* Big-endian words of 1 to 8 bytes. An odd width is two pieces that overlap. */
#define NAME_PIECE(bytes) ((size_t)((bytes) >= 8 ? 8 : (bytes) >= 4 ? 4 : (bytes) >= 2 ? 2 : 1))

NAME_SHARED uint64_t NAME_load_big(const uint8_t *in, size_t bytes) {
    if (NAME_PROFILE_SMALL) {
        return NAME_load_piece(in, bytes);
    }
    const size_t rest = bytes - NAME_PIECE(bytes);
    const uint64_t low = NAME_load_piece(in + rest, NAME_PIECE(bytes));
    return rest ? NAME_load_piece(in, NAME_PIECE(bytes)) << 8 * rest | low : low;
}

NAME_SHARED void NAME_store_big(uint8_t *out, uint64_t word, size_t bytes) {
    if (NAME_PROFILE_SMALL) {
        NAME_store_piece(out, word, bytes);
        return;
    }
    const size_t rest = bytes - NAME_PIECE(bytes);
    if (rest) {
        NAME_store_piece(out, word >> 8 * rest, NAME_PIECE(bytes));
    }
    NAME_store_piece(out + rest, word, NAME_PIECE(bytes));
}
