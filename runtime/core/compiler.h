/* What differs between compilers. */

#include "NAME_platform.h"

#include <stddef.h>
#include <stdint.h>

/* A single header may be compiled as C++. */
#ifdef __cplusplus
#define NAME_EXTERN_C extern "C"
#else
#define NAME_EXTERN_C
#endif

#ifdef __has_include
#if !__has_include(<string.h>)
#define NAME_NO_C_LIBRARY
#endif
#endif

#if __STDC_HOSTED__ && !defined(NAME_NO_C_LIBRARY)
#include <string.h>
#else
NAME_EXTERN_C void *memcpy(void *target, const void *source, size_t bytes);
NAME_EXTERN_C void *memset(void *target, int value, size_t bytes);
#endif

/* Keeps clang's x86 intrinsics from including <stdlib.h>, for an allocator that is never used. */
#if defined(NAME_NO_C_LIBRARY) && defined(__clang__) && !defined(__MM_MALLOC_H)
#define __MM_MALLOC_H /* NOLINT: it is that header's own guard */
#endif

/* Parsing all of <immintrin.h> can take longer than compiling a kernel. Its parts are private, so
 * they are included alone only by the releases of gcc and clang that were tried. */
#ifndef NAME_SPLITS_IMMINTRIN
#if defined(_MSC_VER) || defined(__apple_build_version__) || defined(__INTEL_COMPILER) ||          \
    defined(__INTEL_LLVM_COMPILER) || defined(__NVCOMPILER) || defined(__CUDACC__) ||              \
    defined(__SCE__) || defined(_WIN32) || defined(__CYGWIN__)
#define NAME_SPLITS_IMMINTRIN 0
#elif defined(__clang__)
#if __clang_major__ >= 14 && __clang_major__ <= 21 && !__has_feature(modules)
#define NAME_SPLITS_IMMINTRIN 1
#else
#define NAME_SPLITS_IMMINTRIN 0
#endif
#elif defined(__GNUC__) && __GNUC__ >= 12 && __GNUC__ <= 15
#define NAME_SPLITS_IMMINTRIN 1
#else
#define NAME_SPLITS_IMMINTRIN 0
#endif
#endif

#if defined(__GNUC__) || defined(__clang__)
#if NAME_PROFILE_SMALL
#define NAME_INLINE static __attribute__((unused))
#else
#define NAME_INLINE static __inline__ __attribute__((always_inline, unused))
#endif
#define NAME_NOINLINE __attribute__((noinline))
#define NAME_UNUSED __attribute__((unused))
#define NAME_TARGET(features) __attribute__((target(features)))
#define NAME_HAS_ASM 1
/* Under -ffreestanding or -fno-builtin, the plain names would make a call of every vector load. */
#define NAME_MEMCPY __builtin_memcpy
#define NAME_MEMSET __builtin_memset
#else
#define NAME_INLINE static __inline
#ifdef _MSC_VER
#define NAME_NOINLINE __declspec(noinline)
#else
#define NAME_NOINLINE
#endif
#define NAME_UNUSED
#define NAME_TARGET(features)
#define NAME_HAS_ASM 0
#define NAME_MEMCPY memcpy
#define NAME_MEMSET memset
#endif

/* For data that the bundle's files share, and that no shared library should export. */
#if NAME_HAS_ASM && (defined(__ELF__) || defined(__APPLE__))
#define NAME_HIDDEN __attribute__((visibility("hidden")))
#else
#define NAME_HIDDEN
#endif

/* clang inlines field arithmetic at every use, and optimises it anew in each caller that it is
 * inlined into, which is most of the time that a kernel takes to compile. An outlined function ends
 * that chain. A compact one, which must take little of the time, also calls the arithmetic. */
#ifdef __clang__
#define NAME_OUTLINED __attribute__((noinline))
#define NAME_COMPACT __attribute__((noinline, minsize))
#elif defined(__GNUC__) && NAME_PROFILE_SMALL
#define NAME_OUTLINED __attribute__((noinline))
#define NAME_COMPACT NAME_OUTLINED
#else
#define NAME_OUTLINED
#define NAME_COMPACT
#endif

/* gcc would stop inlining field arithmetic long before a formula has all of it. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__OPTIMIZE_SIZE__)
#define NAME_FLAT __attribute__((flatten))
#else
#define NAME_FLAT
#endif

/* On x86, gcc leaves instructions as it finds them unless it is asked. Code that waits on one chain
 * of products needs them reordered. Before gcc 12, the attribute would reset other options. */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12 && defined(__x86_64__) &&           \
    defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define NAME_SCHEDULED                                                                             \
    __attribute__((optimize("schedule-insns", "sched-pressure", "no-tree-reassoc")))
#else
#define NAME_SCHEDULED
#endif

/* clang would spill wide vectors wherever the stack happens to lie, and so across cache lines. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__i386__))
#define NAME_ALIGNS_STACK __attribute__((force_align_arg_pointer))
#else
#define NAME_ALIGNS_STACK
#endif

/* In a loop, this keeps the compiler from making it a call of memmove. */
#if NAME_HAS_ASM
#define NAME_KEEP_LOOP() __asm__ __volatile__("" : : : "memory")
#else
#define NAME_KEEP_LOOP() (void)0
#endif

/* The address is worked out as an integer, since it may lie past the array. */
#if NAME_HAS_ASM
#define NAME_PREFETCH(pointer, ahead)                                                              \
    __builtin_prefetch((const void *)((uintptr_t)(pointer) + (ahead))) /* NOLINT */
#else
#define NAME_PREFETCH(pointer, ahead) (void)0
#endif

#define NAME_LOCAL static NAME_UNUSED

/* For a loop that is inlined for speed, and of which the small profile has one copy. */
#if NAME_PROFILE_SMALL
#define NAME_SHARED NAME_LOCAL NAME_NOINLINE
#else
#define NAME_SHARED NAME_INLINE
#endif

/* Says what a function adds to the count of field operations, for a build that keeps one. */
#ifndef NAME_COUNT
#define NAME_COUNT(...) (void)0
#endif

/* Unrolls the loop that follows, whose count must be a constant. */
#if NAME_PROFILE_SMALL || defined(__OPTIMIZE_SIZE__)
#define NAME_UNROLL
#elif defined(__clang__)
#define NAME_UNROLL _Pragma("unroll")
#elif defined(__GNUC__) && __GNUC__ >= 8
#define NAME_UNROLL _Pragma("GCC unroll 16")
#else
#define NAME_UNROLL
#endif

/* Opens inline assembly that uses Arm's SHA3 or PMULL instructions, so that it needs no flag.
 * GNU as accepts SHA3 only from Armv8.2, and a `.arch` holds for the rest of the file. So that form
 * is kept for builds in which the compiler uses nothing that it would turn off. */
#if defined(__clang__) || defined(__ARM_FEATURE_SHA3) || defined(__ARM_FEATURE_COMPLEX) ||         \
    defined(__ARM_FEATURE_SVE) || defined(__ARM_FEATURE_DOTPROD) ||                                \
    defined(__ARM_FEATURE_FP16_SCALAR_ARITHMETIC) || defined(__ARM_FEATURE_MATMUL_INT8) ||         \
    defined(__ARM_FEATURE_BF16_SCALAR_ARITHMETIC)
#define NAME_ARM_CRYPTO ".arch_extension aes\n.arch_extension sha2\n.arch_extension sha3\n"
#else
#define NAME_ARM_CRYPTO ".arch armv8.2-a+crypto+sha3+rcpc\n"
#endif
