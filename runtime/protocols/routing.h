/* The choice of kernel for each call, by the plan's cycles. */

#include "protocols/context.h"

#define NAME_SECOND_CALL_CYCLES 16U /* what splitting a call costs beyond its two parts */

/* Counts are capped, since beyond the cap only the cost per item matters. */
static uint64_t NAME_cycles(const NAME_kernel_entry *kernel, int routine, size_t n) {
    const unsigned log_lanes = kernel->table->log_lanes;
    const uint32_t items = (uint32_t)NAME_MIN(n, (size_t)1 << 24);
    const uint32_t blocks = (items + (1U << log_lanes) - 1) >> log_lanes;
    const NAME_cost *cost = &kernel->costs[routine];
    return n ? cost->call + (uint64_t)cost->block * blocks : 0;
}

static NAME_NOINLINE void NAME_find_route(NAME_context *ctx, int routine, size_t n) {
    uint64_t least = ~(uint64_t)0;
    for (const NAME_kernel_entry **bulk = ctx->usable; *bulk; bulk++) {
        const size_t whole = n >> (*bulk)->table->log_lanes << (*bulk)->table->log_lanes;
        for (const NAME_kernel_entry **tail = ctx->usable; *tail; tail++) {
            const size_t count = tail == bulk ? n : whole;
            const uint64_t cycles = NAME_cycles(*bulk, routine, count) +
                                    NAME_cycles(*tail, routine, n - count) +
                                    (count < n ? NAME_SECOND_CALL_CYCLES : 0);
            if (count > 0 && cycles < least) {
                const NAME_kernel_entry *last = count < n ? *tail : *bulk;
                const NAME_route route = {
                    n,
                    count,
                    (*bulk)->table->routines[routine],
                    last->table->routines[routine],
                    NAME_MAX((*bulk)->table->spill_bytes, last->table->spill_bytes),
                    NAME_MAX((*bulk)->wipe_bytes, last->wipe_bytes)};
                ctx->routes[routine] = route;
                least = cycles;
            }
        }
    }
}

/* How deep a routine that calls no method left values on the stack, in its latest call. */
NAME_INLINE size_t NAME_spilled(const NAME_context *ctx, int routine) {
    return ctx->routes[routine].spill_bytes;
}

/* How deep to wipe after any function, by the kernels that ran. Wide ones spill far more. */
NAME_INLINE size_t NAME_take_dirty_bytes(NAME_context *ctx) {
    const size_t bytes = NAME_MAX(ctx->dirty_bytes, NAME_LEAST_WIPE_BYTES);
    ctx->dirty_bytes = 0;
    return bytes;
}

/* Runs a routine on n items, by the cheapest route. */
NAME_INLINE void NAME_run(NAME_context *ctx, int routine, const NAME_job *job, size_t n) {
    const NAME_route *route = &ctx->routes[routine];
    if (n == 0) {
        return;
    }
    if (route->n != n) {
        NAME_find_route(ctx, routine, n);
    }
    ctx->dirty_bytes = NAME_MAX(ctx->dirty_bytes, route->wipe_bytes);
    route->bulk(ctx->memory, job, 0, route->bulk_count);
    if (route->bulk_count < n) {
        route->tail(ctx->memory, job, route->bulk_count, n - route->bulk_count);
    }
}
