/* Unicorn's hooks, which run on the host. In Python they would take a hundred times as long. */

#include <stdint.h>

/* A run of instructions, and a hash of all the addresses before it. */
typedef struct {
    uint32_t address;
    uint32_t bytes;
    uint32_t hash;
} block;

typedef struct {
    uint64_t hash;
    uint64_t count;
    uint64_t room;
    block *blocks;
} trace;

static void absorb(trace *t, uint64_t address, uint64_t bytes) {
    t->hash = (t->hash ^ address ^ bytes << 32) * 0x9e3779b97f4a7c15U;
    t->hash ^= t->hash >> 29;
}

void on_block(void *engine, uint64_t address, uint32_t bytes, trace *t) {
    (void)engine;
    if (t->count < t->room) {
        const block latest = {(uint32_t)address, bytes, (uint32_t)t->hash};
        t->blocks[t->count] = latest;
    }
    t->count++;
    absorb(t, address, bytes);
}

void on_access(void *engine, int kind, uint64_t address, int bytes, int64_t value, trace *t) {
    (void)engine, (void)value;
    absorb(t, address, (uint64_t)bytes << 8 | (uint64_t)kind);
}
