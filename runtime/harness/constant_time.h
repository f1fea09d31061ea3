/* Marks secrets for a memory checker: MemorySanitizer if it is on, and otherwise valgrind.
 * Put this before every file of the bundle, as `-include` does. */

#include <stddef.h>

#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#define CHECKER_IS_MSAN
#endif
#endif

#ifdef CHECKER_IS_MSAN
#include <sanitizer/msan_interface.h>

#define MARK_SECRET(memory, bytes) __msan_poison(memory, bytes)
#define MARK_PUBLIC(memory, bytes) __msan_unpoison(memory, bytes)

static inline int holds_secret(const void *memory, size_t bytes) {
    return __msan_test_shadow(memory, bytes) >= 0;
}

/* MemorySanitizer reports a secret that enters inline assembly, and takes what leaves as public. */
#define NAME_NO_PINS

/* For assembly that does work: its operands' marks are lifted, and cover the whole result. */
#define NAME_CARRY_MARKS(result, operands, assembly)                                               \
    do {                                                                                           \
        const int is_secret = holds_secret(operands, sizeof(operands));                            \
        MARK_PUBLIC(operands, sizeof(operands));                                                   \
        (result) = assembly;                                                                       \
        if (is_secret) {                                                                           \
            MARK_SECRET(&(result), sizeof(result));                                                \
        }                                                                                          \
    } while (0)

/* It also keeps a mark at its own bit in operations that move bits. This marks the whole result. */
#define SPREADING(type, function, x, y, ...)                                                       \
    __extension__({                                                                                \
        const type operand[2] = {x, y};                                                            \
        type result = function(operand[0], operand[1], ##__VA_ARGS__);                             \
        if (holds_secret(operand, sizeof operand)) {                                               \
            MARK_SECRET(&result, sizeof result);                                                   \
        }                                                                                          \
        result;                                                                                    \
    })

#ifdef __ARM_NEON
#include <arm_neon.h>

#define vsubq_u64(x, y) SPREADING(uint64x2_t, vsubq_u64, x, y)
#endif

#ifdef __x86_64__
#include <immintrin.h>

/* NOLINTBEGIN: these are the compiler's own names */
#undef _mm_clmulepi64_si128
#undef _mm256_clmulepi64_epi128
#undef _mm512_clmulepi64_epi128
#define _mm_clmulepi64_si128(x, y, i) SPREADING(__m128i, __builtin_ia32_pclmulqdq128, x, y, i)
#define _mm256_clmulepi64_epi128(x, y, i) SPREADING(__m256i, __builtin_ia32_pclmulqdq256, x, y, i)
#define _mm512_clmulepi64_epi128(x, y, i) SPREADING(__m512i, __builtin_ia32_pclmulqdq512, x, y, i)
#define _mm_sub_epi64(x, y) SPREADING(__m128i, _mm_sub_epi64, x, y)
#define _mm256_sub_epi64(x, y) SPREADING(__m256i, _mm256_sub_epi64, x, y)
#define _mm512_sub_epi64(x, y) SPREADING(__m512i, _mm512_sub_epi64, x, y)
#define _mm_shuffle_epi8(x, y) SPREADING(__m128i, _mm_shuffle_epi8, x, y)
#define _mm256_shuffle_epi8(x, y) SPREADING(__m256i, _mm256_shuffle_epi8, x, y)
#define _mm512_shuffle_epi8(x, y) SPREADING(__m512i, _mm512_shuffle_epi8, x, y)

/* It would report any secret operand of ternary logic, which it does not know. */
__attribute__((target("avx512f"), always_inline)) static inline __m512i
plain_logic(__m512i x, __m512i y, __m512i z, int table) {
    __m512i result = _mm512_setzero_si512();
    for (int row = 0; row < 8; row++) {
        if (table >> row & 1) {
            result |= (row & 4 ? x : ~x) & (row & 2 ? y : ~y) & (row & 1 ? z : ~z);
        }
    }
    return result;
}
#undef _mm512_ternarylogic_epi64
#define _mm512_ternarylogic_epi64 plain_logic
/* NOLINTEND */
#endif

#else
#include <valgrind/memcheck.h>

#define MARK_SECRET(memory, bytes) (void)VALGRIND_MAKE_MEM_UNDEFINED(memory, bytes)
#define MARK_PUBLIC(memory, bytes) (void)VALGRIND_MAKE_MEM_DEFINED(memory, bytes)

static inline int holds_secret(const void *memory, size_t bytes) {
    unsigned char marks = 0;
    for (size_t i = 0; i < bytes && !marks; i++) {
        (void)VALGRIND_GET_VBITS((const char *)memory + i, &marks, 1);
    }
    return marks != 0;
}
#endif

#define NAME_DECLASSIFY MARK_PUBLIC
