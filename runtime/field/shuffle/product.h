/* The product of two blocks, by Horner's rule over the bits of one. */

#include "base/elements"

K_INLINE void k_times_z(k_element *a) {
    const k_mask carry =
        k_hidden(k_top_mask(k_shift_left(a->v[K_PLANES - 1], (0U - NAME_BASE_DEGREE) % 8)));
    const k_vector middle = k_and(k_hidden(k_top_mask(a->v[0])), k_splat_byte(1));
    K_EACH(i, K_PLANES) {
        const k_vector multiple = k_and(carry, k_splat_byte(K_MODULUS >> 8 * i & 0xff));
        a->v[i] = k_xor(k_add_bytes(a->v[i], a->v[i]), i ? k_xor(multiple, middle) : multiple);
    }
}

K_FUNCTION void k_mul(k_element *r, const k_element *a, const k_element *b, k_scratch *s) {
    NAME_COUNT(.products = 1);
    k_element sum;
    k_vector bits = k_shift_left(b->v[K_PLANES - 1], (0U - NAME_BASE_DEGREE) % 8);
    (void)s;
    K_EACH(i, K_PLANES) { sum.v[i] = k_and(a->v[i], k_hidden(k_top_mask(bits))); }
    K_EACH(step, NAME_BASE_DEGREE - 1) {
        bits = NAME_BASE_DEGREE - step == 9 ? b->v[0] : k_add_bytes(bits, bits);
        k_times_z(&sum);
        K_EACH(i, K_PLANES) {
            sum.v[i] = k_xor(sum.v[i], k_and(a->v[i], k_hidden(k_top_mask(bits))));
        }
    }
    k_copy(r, &sum);
}
