/* Sums of products in a tower: Karatsuba's three, each a sum in the base field. */

#include "base/bulk"
#include "kernel/elements"

typedef struct {
    k_base_total part[3];
} k_total;

typedef struct {
    k_base_factor part[3];
} k_factor;

K_FUNCTION void k_repeat_item(k_element *r, const uint8_t *item, k_scratch *s) {
    k_base_repeat_item(K_C0(r), item + K_PLACE(0), &s->base);
    k_base_repeat_item(K_C1(r), item + K_PLACE(1), &s->base);
}

K_FUNCTION void k_as_factor(k_factor *r, const k_element *a, k_scratch *s) {
    k_base_add(&s->spare[0], K_C0(a), K_C1(a));
    k_base_as_factor(&r->part[0], K_C0(a), &s->base);
    k_base_as_factor(&r->part[1], K_C1(a), &s->base);
    k_base_as_factor(&r->part[2], &s->spare[0], &s->base);
}

K_FUNCTION void k_clear(k_total *total) {
    for (size_t i = 0; i < 3; i++) {
        k_base_clear(&total->part[i]);
    }
}

K_FUNCTION void k_accumulate(k_total *total, const k_element *a, const k_element *b, k_scratch *s) {
    k_base_add(&s->spare[0], K_C0(a), K_C1(a));
    k_base_add(&s->spare[1], K_C0(b), K_C1(b));
    k_base_accumulate(&total->part[0], K_C0(a), K_C0(b), &s->base);
    k_base_accumulate(&total->part[1], K_C1(a), K_C1(b), &s->base);
    k_base_accumulate(&total->part[2], &s->spare[0], &s->spare[1], &s->base);
}

K_FUNCTION void k_accumulate_by(k_total *total, const k_factor *factor, const k_element *a,
                                k_scratch *s) {
    k_base_add(&s->spare[0], K_C0(a), K_C1(a));
    k_base_accumulate_by(&total->part[0], &factor->part[0], K_C0(a), &s->base);
    k_base_accumulate_by(&total->part[1], &factor->part[1], K_C1(a), &s->base);
    k_base_accumulate_by(&total->part[2], &factor->part[2], &s->spare[0], &s->base);
}

K_FUNCTION void k_reduce(k_element *r, const k_total *total, k_scratch *s) {
    k_base_reduce(&s->spare[0], &total->part[0], &s->base);
    k_base_reduce(K_C0(r), &total->part[1], &s->base);
    k_base_reduce(K_C1(r), &total->part[2], &s->base);
    k_base_add(K_C0(r), K_C0(r), &s->spare[0]);
    k_base_add(K_C1(r), K_C1(r), &s->spare[0]);
}
