"""A default context sends each call where the plan says."""

from gentune.backends.kernels import KERNELS
from gentune.codegen.bundle import Options, make_bundle
from gentune.formats.curves.target import load_target
from gentune.plan import Cost, KernelPlan, Plan
from gentune.toolchain.temporary import temporary_directory
from support.library import host

WIDE, NARROW = "bitsliced-portable", "clmul-portable32"
# The program stands in for both kernels, to see what each is asked to do.
SPY = r"""
#include <stdio.h>
#include "t.c"
#define SPY(id, name, log_lanes) \
    static void id(void *memory, const t_job *job, size_t first, size_t count) { \
        printf(" %s:%zu+%zu", name, first, count); \
    } \
    const t_kernel_table t_kernel_##id = {name, 0, log_lanes, 64, 64, 0, {id, id}};
SPY(bitsliced_portable, "wide", 6)
SPY(clmul_portable32, "narrow", 0)
#undef SPY
int main(void) {
    static uint8_t memory[T_CONTEXT_BYTES];
    static const size_t counts[] = {1, 19, 21, 64, 69, 100, 0, 1};
    for (size_t k = 0; k < 2; k++) {
        t_context *ctx = t_context_init(memory, sizeof memory, NULL);
        for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++) {
            const size_t n = counts[i];
            k ? t_field_sqr(ctx, NULL, NULL, n) : t_field_mul(ctx, NULL, NULL, NULL, n);
            printf(";");
        }
        printf("\n");
    }
}
"""


def test_a_default_context_routes_by_operation_and_count():
    target = load_target("gf2_8")
    costs = {
        WIDE: {"field_mul": Cost(0, 200), "field_sqr": Cost(0, 1000)},
        NARROW: {"field_mul": Cost(0, 10), "field_sqr": Cost(0, 10)},
    }
    kernels = [KERNELS[name] for name in costs]
    entries = {
        k.name: KernelPlan(k.backend.default_choices(target.field, k.isa), costs=costs[k.name])
        for k in kernels
    }
    files = make_bundle(Plan(target, entries), Options("t", kernels, list(costs[WIDE]))).files
    with temporary_directory(files | {"spy.c": SPY}) as folder:
        flags = ["-DT_TRUSTS_MUL64=0"]
        output = host().output(host().compiler.link([folder / "spy.c"], folder / "spy", flags))
    mul, sqr = ([call.strip() for call in line.split(";")[:-1]] for line in output.splitlines())
    assert mul == [
        *("narrow:0+1", "narrow:0+19", "wide:0+21", "wide:0+64", "wide:0+64 narrow:64+5"),
        *("wide:0+100", "", "narrow:0+1"),
    ]
    assert sqr == [f"narrow:0+{n}" if n else "" for n in (1, 19, 21, 64, 69, 100, 0, 1)]
