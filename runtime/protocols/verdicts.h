/* How every public function on a curve runs its routines, and ends. It calls its body, which sets
 * `ok`; then it wipes the stack below itself, and zeroes the outputs of rejected items. */

#include "chosen/routing"

/* A body has a frame of its own, where the wipe reaches whatever the compiler spills. */
#define NAME_BODY NAME_LOCAL NAME_NOINLINE void

NAME_INLINE void NAME_wipe_stack(NAME_context *ctx) {
    NAME_wipe_stack_top(NAME_take_dirty_bytes(ctx));
}

/* For a body that runs only this routine, and holds no scalar. */
NAME_INLINE void NAME_wipe_stack_after(const NAME_context *ctx, int routine) {
    NAME_wipe_stack_top(NAME_MIN(NAME_spilled(ctx, routine) + 512, NAME_STACK_WIPE_BYTES));
}

NAME_LOCAL void NAME_run_curve(NAME_context *ctx, int routine, uint8_t *out, const uint8_t *first,
                               const uint8_t *second, size_t n) {
    const NAME_job job = {out, {first, second}, NULL, 0};
    NAME_run(ctx, routine, &job, n);
}

/* Fills memory that may be NULL when it is empty. */
NAME_INLINE void NAME_fill(uint8_t *memory, uint8_t value, size_t bytes) {
    if (bytes) {
        NAME_MEMSET(memory, value, bytes);
    }
}

/* Empty items may be at NULL, to which not even 0 can be added. */
NAME_INLINE const uint8_t *NAME_item_at(const uint8_t *array, size_t bytes, size_t i) {
    return bytes ? array + i * bytes : array;
}

/* These two go by words, of which the last may overlap, since gcc -O2 would keep to bytes. */
NAME_SHARED uint32_t NAME_any_set(const uint8_t *bytes, size_t count) {
    const size_t width = NAME_PROFILE_SMALL ? 1 : NAME_PIECE(count);
    uint64_t any = 0;
    NAME_UNROLL
    for (size_t i = 0; i < count; i += width) {
        uint64_t word = 0;
        NAME_MEMCPY(&word, bytes + NAME_MIN(i, count - width), width);
        any |= word;
    }
    return NAME_is_nonzero(any);
}

NAME_SHARED void NAME_zero_rejected(uint8_t *out, size_t item_bytes, const uint8_t *ok, size_t n) {
    const size_t width = NAME_PROFILE_SMALL ? 1 : NAME_PIECE(item_bytes);
    for (size_t i = 0; i < n; i++, out += item_bytes) {
        const uint64_t mask = (uint64_t)(int64_t)(int32_t)NAME_opaque(0U - ok[i]);
        uint64_t last = 0;
        NAME_MEMCPY(&last, out + item_bytes - width, width);
        NAME_UNROLL
        for (size_t j = 0; j + width < item_bytes; j += width) {
            uint64_t word = 0;
            NAME_MEMCPY(&word, out + j, width);
            word &= mask;
            NAME_MEMCPY(out + j, &word, width);
        }
        last &= mask;
        NAME_MEMCPY(out + item_bytes - width, &last, width);
    }
}

NAME_LOCAL NAME_NOINLINE int NAME_all_accepted(const uint8_t *ok, size_t n) {
    uint8_t all = 1;
    for (size_t i = 0; i < n; i++) {
        all &= ok[i];
    }
    return all;
}
