/* Looks up a public table at a secret index, in every lane, by reading all of its entries.
 *
 * Entries lie in couples, word by word, so that one load serves two of them. The index's low three
 * bits choose among four couples, by selectors that stay in registers. Its other bits then choose
 * among those results. */

#include "field/pairs.h"

#define K_COUPLE_WORDS (2 * K_PAIR_HALVES * NAME_BASE_WORDS)

/* A k_run holds K_RUN_WORDS words of an entry. */
#if K_SPAN == 2 && defined(k_two_way_of) && NAME_BASE_WORDS % 2 == 0
#define K_RUN_WORDS 2
typedef k_two_way_vector k_run;
K_INLINE k_run k_run_of(k_vector x) { return k_two_way_of(x, x); }
K_INLINE k_run k_run_xor(k_run x, k_run y) { return k_two_way_xor(x, y); }
K_INLINE k_run k_run_and(k_run x, k_run y) { return k_two_way_and(x, y); }
K_INLINE k_vector k_run_word(const k_run *runs, size_t i) {
    return i % 2 ? k_two_way_second(runs[i / 2]) : k_two_way_first(runs[i / 2]);
}
#else
#define K_RUN_WORDS 1
typedef k_vector k_run;
K_INLINE k_run k_run_of(k_vector x) { return x; }
K_INLINE k_run k_run_xor(k_run x, k_run y) { return k_xor(x, y); }
K_INLINE k_run k_run_and(k_run x, k_run y) { return k_and(x, y); }
K_INLINE k_vector k_run_word(const k_run *runs, size_t i) {
    return i < K_WORDS ? runs[i] : k_zero();
}
#endif

/* Run i of a couple's first or second entry where `is_couple` is set, and elsewhere zero. */
K_INLINE k_run k_from_couple(const uint64_t *words, size_t i, k_mask is_couple, k_mask is_second) {
#if K_SPAN == 2
    /* Each entry keeps its own side of a vector, until the sides are added at the end. */
    k_run both;
    NAME_MEMCPY(&both, words + 2 * K_RUN_WORDS * i, sizeof both);
    return k_run_and(both, k_run_of(k_and(is_couple, k_low(k_mask_not(is_second), is_second))));
#elif defined(k_pick_bytes)
    /* A byte shuffle gives zero where its control has the top bit set. */
    const k_vector word = k_and(is_second, k_splat(0x0808080808080808U));
    const k_vector bytes = k_xor(word, k_splat(0x0706050403020100U));
    return k_pick_bytes(k_two_words((const void *)(words + 2 * i)),
                        k_or(k_mask_not(is_couple), bytes));
#else
    return k_xor(k_and(k_and(is_couple, k_mask_not(is_second)), k_splat(k_word_of(words, 2, i))),
                 k_and(k_and(is_couple, is_second), k_splat(k_word_of(words + 1, 2, i))));
#endif
}

K_INLINE void k_look_up_pair(k_pair *r, const uint64_t *table, const k_mask *index, size_t bits,
                             k_mask *high) {
    const k_mask is_second = index[0];
    k_mask low[4];
    k_one_hot(low, index + 1, 2);
    k_one_hot(high, index + 3, bits - 3);
    for (size_t part = 0; part < K_PAIR_HALVES; part++) {
        const uint64_t *words = table + part * 2 * NAME_BASE_WORDS;
        k_run sum[K_WORDS / K_RUN_WORDS];
        K_EACH(i, K_WORDS / K_RUN_WORDS) { sum[i] = k_run_of(k_zero()); }
        for (size_t j = 0; j < (size_t)1 << (bits - 3); j++, words += 4 * K_COUPLE_WORDS) {
            K_EACH(i, K_WORDS / K_RUN_WORDS) {
                k_run chosen = k_run_of(k_zero());
                K_EACH(couple, 4) {
                    const uint64_t *at = words + couple * K_COUPLE_WORDS;
                    chosen = k_run_xor(chosen, k_from_couple(at, i, low[couple], is_second));
                }
                sum[i] = k_run_xor(sum[i], k_run_and(chosen, k_run_of(high[j])));
            }
        }
        K_EACH(i, K_VECTORS) {
#if K_SPAN == 2
            const k_vector even = k_run_word(sum, 2 * i);
            const k_vector odd = k_run_word(sum, 2 * i + 1);
            k_half_of(r, part)->v[i] = k_xor(k_low(even, odd), k_high(even, odd));
#else
            k_half_of(r, part)->v[i] = k_run_word(sum, i);
#endif
        }
    }
}
