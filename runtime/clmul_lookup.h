/* Looks up a public table at a secret index, in every lane, by reading all of its entries.
 * Included once a carry-less kernel. */

K_INLINE void k_look_up_pair(k_pair *r, const uint64_t *table, const k_mask *index, size_t bits,
                             k_mask *hot) {
    k_one_hot(hot, index, bits);
    for (size_t part = 0; part < K_PAIR_HALVES; part++, table += NAME_BASE_WORDS) {
        k_half sum;
        K_EACH(i, K_VECTORS) { sum.v[i] = k_zero(); }
        for (size_t entry = 0; entry < (size_t)1 << bits; entry += 2) {
            const uint64_t *even = table + entry * K_PAIR_HALVES * NAME_BASE_WORDS;
            const uint64_t *odd = even + K_PAIR_HALVES * NAME_BASE_WORDS;
            K_EACH(i, K_VECTORS) {
                const k_vector both = k_xor(k_and(hot[entry], k_broadcast(even, i)),
                                            k_and(hot[entry + 1], k_broadcast(odd, i)));
                K_STEP(sum.v[i], k_xor(sum.v[i], both));
            }
        }
        *k_half_of(r, part) = sum;
    }
}
