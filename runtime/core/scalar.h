/* Constant-time arithmetic modulo the order. R is 2 to the number of bits in a NAME_scalar. */

#include "NAME_internal.h"

/* Random bytes for one scalar: 128 bits more than it has. */
#define NAME_SEED_BYTES (sizeof(NAME_scalar) + 16)

static const NAME_scalar NAME_one = {{1}};

NAME_INLINE NAME_limb NAME_limb_mask(NAME_limb bit) {
    return (NAME_limb)(int64_t)(int32_t)NAME_opaque(0 - (uint32_t)bit);
}

/* As NAME_opaque. */
NAME_INLINE NAME_limb NAME_opaque_limb(NAME_limb value) {
#if NAME_HAS_ASM && !defined(NAME_NO_PINS)
    __asm__("" : "+r"(value));
    return value;
#else
    volatile NAME_limb copy = value;
    return copy;
#endif
}

/* The low limb of x * y + z + carry. The high one is the next carry. */
NAME_INLINE NAME_limb NAME_multiply_add(NAME_limb x, NAME_limb y, NAME_limb z, NAME_limb *carry) {
    const NAME_two_limbs product = (NAME_two_limbs)x * y;
#if NAME_HAS_ASM && !defined(__clang__) && defined(__x86_64__) && !defined(NAME_NO_PINS)
    /* gcc would widen each term in a pair of registers, and spill them. */
    NAME_limb low = (NAME_limb)product;
    NAME_limb high = (NAME_limb)(product >> NAME_LIMB_BITS);
    __asm__("add {%2, %0|%0, %2}\n\tadc {$0, %1|%1, 0}\n\tadd {%3, %0|%0, %3}\n\tadc {$0, %1|%1, 0}"
            : "+&r"(low), "+&r"(high)
            : "r"(z), "r"(*carry)
            : "cc");
    *carry = high;
    return low;
#else
    const NAME_two_limbs total = product + z + *carry;
    *carry = (NAME_limb)(total >> NAME_LIMB_BITS);
    return (NAME_limb)total;
#endif
}

/* Reads at most sizeof(NAME_scalar) big-endian bytes, without reducing them. */
NAME_SHARED void NAME_scalar_read(NAME_scalar *r, const uint8_t *in, size_t bytes) {
    NAME_UNROLL
    for (size_t i = 0; i < NAME_LIMBS; i++) {
        const size_t width = NAME_MIN(sizeof(NAME_limb), bytes);
        bytes -= width;
        r->limb[i] = width ? (NAME_limb)NAME_load_big(in + bytes, width) : 0;
    }
}

NAME_LOCAL void NAME_scalar_load(NAME_scalar *r, const uint8_t *in) {
    NAME_scalar_read(r, in, NAME_SCALAR_BYTES);
}

NAME_LOCAL void NAME_scalar_store(uint8_t *out, const NAME_scalar *a) {
    const size_t whole = NAME_SCALAR_BYTES / sizeof(NAME_limb);
    const size_t rest = NAME_SCALAR_BYTES % sizeof(NAME_limb);
    NAME_UNROLL
    for (size_t i = 0; i != whole; i++) {
        NAME_store_big(out + NAME_SCALAR_BYTES - (i + 1) * sizeof(NAME_limb), a->limb[i],
                       sizeof(NAME_limb));
    }
    if (rest) {
        NAME_store_big(out, a->limb[whole % NAME_LIMBS], rest);
    }
}

/* r = a - order. Returns the borrow. */
NAME_SHARED NAME_limb NAME_subtract_order(NAME_scalar *r, const NAME_scalar *a) {
    NAME_limb carry = 1;
    NAME_UNROLL
    for (size_t i = 0; i < NAME_LIMBS; i++) {
        r->limb[i] = NAME_multiply_add(1, ~NAME_order.limb[i], a->limb[i], &carry);
    }
    return carry ^ 1;
}

/* a if the bit is 1, and b if it is 0. */
NAME_SHARED void NAME_scalar_select(NAME_scalar *r, NAME_limb bit, const NAME_scalar *a,
                                    const NAME_scalar *b) {
    const NAME_limb mask = NAME_limb_mask(bit);
    NAME_UNROLL
    for (size_t i = 0; i < NAME_LIMBS; i++) {
        r->limb[i] = b->limb[i] ^ (mask & (a->limb[i] ^ b->limb[i]));
    }
}

/* Reduces a + top * R, which must be below twice the order. */
NAME_INLINE void NAME_scalar_settle(NAME_scalar *r, const NAME_scalar *a, NAME_limb top) {
    NAME_scalar less;
    NAME_scalar_select(r, NAME_subtract_order(&less, a) & ~top, a, &less);
}

/* 1 if a and b differ, otherwise 0. */
NAME_SHARED uint32_t NAME_scalars_differ(const NAME_scalar *a, const NAME_scalar *b) {
    NAME_limb any = 0;
    NAME_UNROLL
    for (size_t i = 0; i < NAME_LIMBS; i++) {
        any |= a->limb[i] ^ b->limb[i];
    }
    return NAME_is_nonzero(any);
}

/* 1 if the bytes hold a number in [1, order - 1], otherwise 0. */
NAME_LOCAL uint32_t NAME_scalar_is_valid(const uint8_t *in) {
    static const NAME_scalar zero = {{0}};
    NAME_scalar a;
    NAME_scalar less;
    NAME_scalar_load(&a, in);
    return NAME_opaque((uint32_t)NAME_subtract_order(&less, &a)) & NAME_scalars_differ(&a, &zero);
}

NAME_LOCAL void NAME_scalar_add(NAME_scalar *r, const NAME_scalar *a, const NAME_scalar *b) {
    NAME_scalar sum;
    NAME_limb carry = 0;
    NAME_UNROLL
    for (size_t i = 0; i < NAME_LIMBS; i++) {
        sum.limb[i] = NAME_multiply_add(1, a->limb[i], b->limb[i], &carry);
    }
    NAME_scalar_settle(r, &sum, carry);
}

/* sum = (sum + digit * a) >> (`drop` limbs, 0 or 1). Returns the limb that goes above those. */
NAME_SHARED NAME_limb NAME_add_multiple(NAME_scalar *sum, NAME_limb digit, const NAME_scalar *a,
                                        size_t drop) {
    NAME_limb carry = 0;
    NAME_UNROLL
    for (size_t i = 0; i < NAME_LIMBS; i++) {
        sum->limb[i ? i - drop : 0] = NAME_multiply_add(digit, a->limb[i], sum->limb[i], &carry);
    }
    return carry;
}

/* Montgomery's product, a * b / R. Only b must be reduced. */
NAME_LOCAL void NAME_scalar_mul(NAME_scalar *r, const NAME_scalar *a, const NAME_scalar *b) {
    NAME_scalar sum = {{0}};
    NAME_limb top = 0;
#if NAME_SCALAR_BYTES <= 40 && NAME_TRUSTS_MUL64
    NAME_UNROLL
#endif
    for (size_t i = 0; i < NAME_LIMBS; i++) {
        const NAME_limb first = NAME_add_multiple(&sum, a->limb[i], b, 0);
        const NAME_limb second =
            NAME_add_multiple(&sum, sum.limb[0] * (NAME_limb)NAME_order_inverse, &NAME_order, 1);
        sum.limb[NAME_LIMBS - 1] = NAME_multiply_add(1, first, second, &top);
    }
    NAME_scalar_settle(r, &sum, top);
}

#define NAME_ITEM_BITS (8 * (NAME_FIELD_BYTES - NAME_BASE_BYTES) + NAME_BASE_DEGREE)

/* A field element's bytes, as a number modulo the order. */
NAME_LOCAL void NAME_scalar_from_field(NAME_scalar *r, const uint8_t *in) {
#if NAME_ITEM_BITS - NAME_ORDER_BITS < 2 && NAME_FIELD_BYTES <= (NAME_SCALAR_BYTES + 7) / 8 * 8
    /* Under the usual cofactors it is below four times the order. */
    NAME_scalar_read(r, in, NAME_FIELD_BYTES);
    for (int i = 0; i < (NAME_ITEM_BITS > NAME_ORDER_BITS ? 3 : 1); i++) {
        NAME_scalar_settle(r, r, 0);
    }
#else
    const size_t head = (NAME_FIELD_BYTES - 1) % sizeof *r + 1;
    NAME_scalar part;
    NAME_scalar_read(&part, in, head);
    NAME_scalar_mul(r, &part, &NAME_r_squared);
    for (size_t done = head; done < NAME_FIELD_BYTES; done += sizeof *r) {
        NAME_scalar_read(&part, in + done, sizeof *r);
        NAME_scalar_mul(&part, &part, &NAME_r_squared);
        NAME_scalar_mul(r, r, &NAME_r_squared);
        NAME_scalar_add(r, r, &part);
    }
    NAME_scalar_mul(r, r, &NAME_one);
#endif
}

/* The index stays in bounds on both sides of the test, or compilers would warn. */
NAME_INLINE NAME_limb NAME_limb_or_zero(const NAME_scalar *a, size_t i) {
    const size_t at = i < NAME_LIMBS ? i : 0;
    return at == i ? a->limb[at] : 0;
}

/* The leftmost bits of a string, as many as the order has: ECDSA's view of a digest. */
NAME_LOCAL void NAME_scalar_from_bits(NAME_scalar *r, const uint8_t *in, size_t bytes) {
    const unsigned excess = 8 * NAME_SCALAR_BYTES - NAME_ORDER_BITS;
    if (bytes < NAME_SCALAR_BYTES) {
        NAME_scalar_read(r, in, bytes);
        return;
    }
    NAME_scalar_read(r, in, NAME_SCALAR_BYTES);
    NAME_UNROLL
    for (size_t i = 0; i < NAME_LIMBS; i++) {
        const NAME_limb above = NAME_limb_or_zero(r, i + 1);
        r->limb[i] = r->limb[i] >> excess | above << 1 << (NAME_LIMB_BITS - 1 - excess);
    }
}

/* 1 + floor(seed * (order - 1) / 2^bits), where the seed has NAME_SEED_BYTES. For a uniform seed it
 * lies in [1, order - 1] with a bias below 2^-128, and needs neither division nor retries. */
NAME_LOCAL void NAME_scalar_from_seed(uint8_t *out, const uint8_t *seed) {
    NAME_scalar high = {{0}};
    NAME_scalar range = NAME_order;
    range.limb[0]--; /* the order is odd */
    for (size_t at = NAME_SEED_BYTES; at > 0; at -= sizeof(NAME_limb)) {
        const uint64_t digit = NAME_load_big(seed + at - sizeof(NAME_limb), sizeof(NAME_limb));
        const NAME_limb top = NAME_add_multiple(&high, (NAME_limb)digit, &range, 1);
        high.limb[NAME_LIMBS - 1] = top;
    }
    NAME_scalar_add(&high, &high, &NAME_one);
    NAME_scalar_store(out, &high);
}
