/* Contexts, and the kernels that each may use. */

#include "NAME_cpu.h"
#include "NAME_internal.h"
#include "api/kernels"

#define NAME_KERNEL_COUNT (sizeof NAME_kernels / sizeof NAME_kernels[0])

/* A call's whole blocks go to one kernel, and what is left to another. */
typedef struct {
    size_t n;
    size_t bulk_count;
    NAME_routine *bulk;
    NAME_routine *tail;
    uint32_t spill_bytes; /* the greater of the two kernels' */
    uint32_t wipe_bytes;
} NAME_route;

struct NAME_context {
    const NAME_kernel_entry *usable[NAME_KERNEL_COUNT + 1]; /* best for blocks first, then NULL */
#if !NAME_PROFILE_SMALL
    NAME_route routes[NAME_ROUTINE_COUNT]; /* of each routine's latest call */
    size_t dirty_bytes; /* the most wipe_bytes of any route since NAME_wipe_stack */
#endif
    void *memory;
    size_t memory_bytes;
};

typedef char NAME_header_fits[sizeof(NAME_context) <= NAME_CONTEXT_HEADER_BYTES ? 1 : -1];

static uint8_t *NAME_align(void *memory) {
    return (uint8_t *)memory + (size_t)((0 - (uintptr_t)memory) & 63);
}

static int NAME_can_run(const NAME_kernel_table *kernel, unsigned features) {
    return (kernel->features & ~features) == 0;
}

static int NAME_same_text(const char *x, const char *y) {
    while (*x != 0 && *x == *y) {
        x++;
        y++;
    }
    return *x == *y;
}

size_t NAME_context_bytes(void) {
    const unsigned features = NAME_CPU_FEATURES();
    size_t most = 0;
    for (size_t i = 0; i < NAME_KERNEL_COUNT; i++) {
        const NAME_kernel_table *kernel = NAME_kernels[i].table;
        if (NAME_can_run(kernel, features) && kernel->memory_bytes > most) {
            most = kernel->memory_bytes;
        }
    }
    return 63 + NAME_CONTEXT_HEADER_BYTES + most + NAME_BATCH_BYTES;
}

static void NAME_enlist(NAME_context *ctx, const char *kernel, int only_suited) {
    const unsigned features = NAME_CPU_FEATURES();
    size_t count = 0;
    for (const NAME_kernel_entry *k = NAME_kernels; k < NAME_kernels + NAME_KERNEL_COUNT; k++) {
        const int wanted =
            kernel ? NAME_same_text(kernel, k->table->name) : k->by_default || !only_suited;
        if (wanted && NAME_can_run(k->table, features)) {
            ctx->usable[count++] = k;
            if (k->table->memory_bytes > ctx->memory_bytes) {
                ctx->memory_bytes = k->table->memory_bytes;
            }
        }
    }
}

NAME_context *NAME_context_init(void *memory, size_t bytes, const char *kernel) {
    if (memory == NULL || bytes < NAME_context_bytes()) {
        return NULL;
    }
    NAME_context *ctx = (NAME_context *)(void *)NAME_align(memory);
    NAME_MEMSET(ctx, 0, sizeof *ctx);
    ctx->memory = (uint8_t *)ctx + NAME_CONTEXT_HEADER_BYTES;
    NAME_enlist(ctx, kernel, 1);
    if (ctx->usable[0] == NULL) {
        NAME_enlist(ctx, kernel, 0);
    }
    return ctx->usable[0] ? ctx : NULL;
}

void NAME_context_wipe(NAME_context *ctx) {
    NAME_wipe(ctx->memory, ctx->memory_bytes + NAME_BATCH_BYTES);
}

const char *NAME_kernel_name(size_t i) {
    const unsigned features = NAME_CPU_FEATURES();
    for (size_t k = 0; k < NAME_KERNEL_COUNT; k++) {
        if (NAME_can_run(NAME_kernels[k].table, features) && i-- == 0) {
            return NAME_kernels[k].table->name;
        }
    }
    return NULL;
}

const char *NAME_kernel(const NAME_context *ctx) { return ctx->usable[0]->table->name; }

/* Compilers spill secrets where only a later, deeper frame can reach them. */
NAME_LOCAL NAME_NOINLINE void NAME_wipe_stack_top(size_t bytes) {
    uint8_t below[NAME_STACK_WIPE_BYTES];
    NAME_wipe(below + sizeof below - bytes, bytes);
}
