/* Inversion modulo the order, by Bernstein and Yang's divsteps ("Fast constant-time gcd computation
 * and modular inversion"). Signed numbers are in two's complement, and shift right with their sign.
 */

#include "NAME_scalar.h"

/* From delta = 1/2, an odd f and 0 <= g <= f <= 2^bits, so many steps bring g to 0. It is proved in
 * HOL Light, as the theorem DIVSTEP_ENDTOEND_BITS_SIMPLE. */
#define NAME_DIVSTEPS ((9437 * (size_t)NAME_ORDER_BITS + 1 + 4095) / 4096)

/* A jump is two runs of steps, each short enough for two of its matrix's entries to share a limb.
 */
#define NAME_HALF_LIMB_BITS (NAME_LIMB_BITS / 2)
#define NAME_RUN_STEPS (NAME_HALF_LIMB_BITS - 2)
#define NAME_JUMP_STEPS (2 * NAME_RUN_STEPS)
#define NAME_JUMPS ((NAME_DIVSTEPS + NAME_JUMP_STEPS - 1) / NAME_JUMP_STEPS)

/* A jump adds at most one order to the size of d and e, so they stay below 2^8 orders. */
#define NAME_DIGITS ((NAME_ORDER_BITS + 8) / NAME_JUMP_STEPS + 1)
#define NAME_DIGIT_MASK (((NAME_limb)1 << NAME_JUMP_STEPS) - 1)
typedef char NAME_jumps_fit[NAME_JUMPS < 255 ? 1 : -1];

/* In radix 2^NAME_JUMP_STEPS, the lowest first. Only the last digit has a sign. */
typedef struct {
    NAME_signed_limb digit[NAME_DIGITS];
} NAME_integer;

/* Takes (f, g) to (u f + v g, q f + r g) / 2^steps. |u| + |v| and |q| + |r| are at most 2^steps. */
typedef struct {
    NAME_signed_limb u, v, q, r;
} NAME_transition;

/* All ones if it is negative. */
NAME_INLINE NAME_limb NAME_sign_mask(NAME_limb x) {
    return NAME_opaque_limb((NAME_limb)((NAME_signed_limb)x >> (NAME_LIMB_BITS - 1)));
}

/* Where only products of 32 bits are trusted, a sign must not be extended into a wider multiplier.
 */
NAME_INLINE NAME_signed_two_limbs NAME_signed_product(NAME_signed_limb x, NAME_signed_limb y) {
    if (NAME_LIMB_BITS == 64) {
        return (NAME_signed_two_limbs)x * y;
    }
    const NAME_limb a = (NAME_limb)x;
    const NAME_limb b = (NAME_limb)y;
    const NAME_limb excess = (NAME_sign_mask(a) & b) + (NAME_sign_mask(b) & a);
    return (NAME_signed_two_limbs)((NAME_two_limbs)a * b - ((NAME_two_limbs)excess << 32));
}

/* Parts low + high 2^NAME_HALF_LIMB_BITS, both of which have signs. */
NAME_INLINE void NAME_part_row(NAME_signed_limb *low, NAME_signed_limb *high, NAME_limb row) {
    *low = (NAME_signed_limb)(row << NAME_HALF_LIMB_BITS) >> NAME_HALF_LIMB_BITS;
    *high = (NAME_signed_limb)(row - (NAME_limb)*low) >> NAME_HALF_LIMB_BITS;
}

/* Runs steps on the low bits of f and g, of which each uses one up. eta is -1/2 - delta. */
NAME_INLINE NAME_transition NAME_run_steps(NAME_limb *eta, NAME_limb *f, NAME_limb *g) {
    NAME_limb f_row = 1;
    NAME_limb g_row = (NAME_limb)1 << NAME_HALF_LIMB_BITS;
    NAME_transition t;
    for (size_t i = 0; i < NAME_RUN_STEPS; i++) {
        /* An odd g gains f. If also delta > 0 it loses f instead, and f becomes the old g. */
        const NAME_limb subtracts = NAME_sign_mask(*eta);
        const NAME_limb is_odd = NAME_opaque_limb(0 - (*g & 1));
        const NAME_limb swaps = subtracts & is_odd;
        const NAME_limb term = (*f ^ subtracts) - subtracts;
        const NAME_limb row_term = (f_row ^ subtracts) - subtracts;
        *f ^= (*f ^ *g) & swaps;
        *g = (*g + (term & is_odd)) >> 1;
        g_row += row_term & is_odd;
        f_row = (f_row + (g_row & swaps)) << 1;
        *eta = (*eta ^ swaps) - 1;
    }
    NAME_part_row(&t.u, &t.v, f_row);
    NAME_part_row(&t.q, &t.r, g_row);
    return t;
}

/* The transition of a and then b. */
NAME_INLINE void NAME_compose(NAME_transition *t, NAME_transition a, NAME_transition b) {
    t->u = b.u * a.u + b.v * a.q;
    t->v = b.u * a.v + b.v * a.r;
    t->q = b.q * a.u + b.r * a.q;
    t->r = b.q * a.v + b.r * a.r;
}

NAME_LOCAL void NAME_jump(NAME_transition *t, NAME_limb *eta, NAME_limb f, NAME_limb g) {
    NAME_limb held = *eta;
    const NAME_transition first = NAME_run_steps(&held, &f, &g);
    NAME_compose(t, first, NAME_run_steps(&held, &f, &g));
    *eta = held;
}

/* Applies a jump to x and y. With a modulus, adds the multiples of it that make the division exact.
 */
NAME_INLINE void NAME_transform(NAME_integer *x, NAME_integer *y, const NAME_transition *t,
                                const NAME_integer *modulus) {
    NAME_signed_two_limbs sums[2] = {0, 0};
    NAME_signed_limb multiples[2] = {0, 0};
    NAME_integer *const results[2] = {x, y};
    const NAME_signed_limb rows[2][2] = {{t->u, t->v}, {t->q, t->r}};
    NAME_UNROLL
    for (size_t i = 0; i < NAME_DIGITS; i++) {
        const NAME_signed_limb x_digit = x->digit[i];
        const NAME_signed_limb y_digit = y->digit[i];
        NAME_UNROLL
        for (size_t j = 0; j < 2; j++) {
            sums[j] +=
                NAME_signed_product(rows[j][0], x_digit) + NAME_signed_product(rows[j][1], y_digit);
            if (modulus && i == 0) {
                const NAME_limb multiple = (NAME_limb)sums[j] * (NAME_limb)NAME_order_inverse;
                multiples[j] = (NAME_signed_limb)(multiple & NAME_DIGIT_MASK);
            }
            if (modulus) {
                sums[j] += NAME_signed_product(multiples[j], modulus->digit[i]);
            }
            results[j]->digit[i ? i - 1 : 0] =
                (NAME_signed_limb)((NAME_limb)sums[j] & NAME_DIGIT_MASK);
            sums[j] >>= NAME_JUMP_STEPS;
        }
    }
    x->digit[NAME_DIGITS - 1] = (NAME_signed_limb)sums[0];
    y->digit[NAME_DIGITS - 1] = (NAME_signed_limb)sums[1];
}

NAME_LOCAL void NAME_to_digits(NAME_integer *r, const NAME_scalar *a) {
    for (size_t i = 0; i < NAME_DIGITS; i++) {
        const size_t at = i * NAME_JUMP_STEPS / NAME_LIMB_BITS;
        const size_t shift = i * NAME_JUMP_STEPS % NAME_LIMB_BITS;
        const NAME_limb low = at < NAME_LIMBS ? a->limb[at] : 0;
        const NAME_limb high = at + 1 < NAME_LIMBS ? a->limb[at + 1] : 0;
        const NAME_limb digit = low >> shift | high << 1 << (NAME_LIMB_BITS - 1 - shift);
        r->digit[i] = (NAME_signed_limb)(digit & NAME_DIGIT_MASK);
    }
}

/* r = a / R modulo the order, or its negative if `negates` is all ones. |a| is below 2^8 orders. */
NAME_LOCAL void NAME_from_digits(NAME_scalar *r, const NAME_integer *a, NAME_limb negates,
                                 const NAME_integer *order) {
    /* Adding 2^8 orders makes it positive, and it then takes one limb more than a scalar. */
    NAME_limb wide[NAME_LIMBS + 3] = {0};
    NAME_signed_two_limbs sum = 0;
    for (size_t i = 0; i <= NAME_DIGITS; i++, sum >>= NAME_JUMP_STEPS) {
        const size_t at = i * NAME_JUMP_STEPS / NAME_LIMB_BITS;
        const size_t shift = i * NAME_JUMP_STEPS % NAME_LIMB_BITS;
        if (i < NAME_DIGITS) {
            sum += (NAME_signed_limb)(((NAME_limb)a->digit[i] ^ negates) - negates);
            sum += (NAME_signed_two_limbs)order->digit[i] << 8;
        }
        const NAME_limb digit = (NAME_limb)sum & NAME_DIGIT_MASK;
        wide[at] |= digit << shift;
        wide[at + 1] |= digit >> 1 >> (NAME_LIMB_BITS - 1 - shift);
    }
    NAME_scalar top = {{wide[NAME_LIMBS]}};
    NAME_MEMCPY(r, wide, sizeof *r);
    NAME_scalar_mul(r, r, &NAME_one);
    NAME_scalar_add(r, r, &top);
}

typedef void NAME_jumper(NAME_transition *t, NAME_limb *eta, NAME_limb f, NAME_limb g);
typedef void NAME_inverter(NAME_scalar *r, const NAME_scalar *a);

NAME_LOCAL NAME_NOINLINE void NAME_invert_by(NAME_scalar *r, const NAME_scalar *a,
                                             NAME_jumper *jump) {
    /* Modulo the order, d a = f R^2 and e a = g R^2. In the end f is 1 or -1. */
    NAME_integer order;
    NAME_integer g;
    NAME_integer d = {{0}};
    NAME_integer e;
    NAME_to_digits(&order, &NAME_order);
    NAME_to_digits(&g, a);
    NAME_to_digits(&e, &NAME_r_squared);
    NAME_integer f = order;
    NAME_limb eta = (NAME_limb)-1;
    for (size_t i = 0; i < NAME_JUMPS; i++) {
        NAME_transition t;
        jump(&t, &eta, (NAME_limb)f.digit[0], (NAME_limb)g.digit[0]);
        NAME_transform(&f, &g, &t, NULL);
        NAME_transform(&d, &e, &t, &order);
    }
    NAME_from_digits(r, &d, NAME_sign_mask((NAME_limb)f.digit[NAME_DIGITS - 1]), &order);
}

/* R / a, for a reduced a. That of 0 is 0. */
NAME_LOCAL void NAME_scalar_invert(NAME_scalar *r, const NAME_scalar *a) {
    NAME_invert_by(r, a, NAME_jump);
}

/* Replaces each of `count` valid scalars by R over it, with one inversion. */
NAME_LOCAL void NAME_scalar_invert_all(uint8_t *scalars, size_t count, NAME_scalar *products,
                                       NAME_inverter *invert) {
    NAME_scalar a;
    NAME_scalar inverse;
    count = NAME_BATCH_ITEMS == 1 ? 1 : count; /* which spares the loops */
    NAME_scalar_load(&products[0], scalars);
    for (size_t i = 1; i < count; i++) {
        NAME_scalar_load(&a, scalars + i * NAME_SCALAR_BYTES);
        NAME_scalar_mul(&products[i], &a, &products[i - 1]);
    }
    invert(&inverse, &products[count - 1]);
    for (size_t i = count - 1; i > 0; i--) {
        NAME_scalar_load(&a, scalars + i * NAME_SCALAR_BYTES);
        NAME_scalar_mul(&products[i], &products[i - 1], &inverse);
        NAME_scalar_mul(&inverse, &a, &inverse);
        NAME_scalar_store(scalars + i * NAME_SCALAR_BYTES, &products[i]);
    }
    NAME_scalar_store(scalars, &inverse);
}
