/* In the small profile every call takes the context's first kernel. */

#include "protocols/context.h"

NAME_INLINE size_t NAME_spilled(const NAME_context *ctx, int routine) {
    (void)routine;
    return ctx->usable[0]->table->spill_bytes;
}

NAME_INLINE size_t NAME_take_dirty_bytes(const NAME_context *ctx) {
    (void)ctx;
    return NAME_STACK_WIPE_BYTES;
}

NAME_LOCAL void NAME_run(NAME_context *ctx, int routine, const NAME_job *job, size_t n) {
    if (n) {
        ctx->usable[0]->table->routines[routine](ctx->memory, job, 0, n);
    }
}
