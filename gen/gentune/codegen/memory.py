"""Bounds on a bundle's context and stack, which follow the kernels that a compiler builds."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gentune.families.family import KernelSource
from gentune.plan import Plan

HEADER_BYTES = 1536
_USUAL_ROUTINES = 32  # whose routes that holds
# The stack that public functions take with these, on 32 bits and before what grows with the field.
_FRAMES = {"NAME_inversion.h": 768, "NAME_sha.h": 768, "NAME_blake2s.h": 1856}

Bounds = list[tuple[list[str], int]]


class Memory(NamedTuple):
    """Each bound is a list of bytes, from the most down, with the conditions under which a kernel
    that needs them is built. The last holds wherever no other does."""

    header_bytes: int
    context: Bounds
    depths: Mapping[str, int]  # by kernel: how deep optimised code leaves secrets on the stack
    wipe: Bounds  # the most of those
    stack: Bounds  # with variable-time routines, which hold their tables there


def memory_of(
    plan: Plan,
    sources: Sequence[KernelSource],
    conditions: Mapping[str, str],
    reached: Collection[str],
    routines: int,
) -> Memory:
    """`reached` are the symbols of the public functions."""
    header = HEADER_BYTES + 64 * max(0, routines - _USUAL_ROUTINES)
    if plan.is_small:  # pointers to the kernels that can be built together, and three more words
        header = 64 * -(-(4 + sum(bool(x.kernel.isa.features) for x in sources)) // 8)
    context = [(63 + header + x.memory_bytes, conditions[x.kernel.name]) for x in sources]
    depths = {x.kernel.name: _depth(plan, x, reached) for x in sources}
    wipe = [(depth, conditions[name]) for name, depth in depths.items()]
    stack = [(depths[x.kernel.name] + x.vartime_bytes, conditions[x.kernel.name]) for x in sources]
    return Memory(header, _bounds(context), depths, _bounds(wipe), _bounds(stack))


def _depth(plan: Plan, source: KernelSource, reached: Collection[str]) -> int:
    """Fitted to gcc and clang at -O1 to -O3 and -Os, with a margin. Where arithmetic is inlined,
    spills grow with the words of an element and with the widest vector, and most where whole
    formulas are. tests/constant_time/test_frames.py holds this against the compilers' frames."""
    isa, target = source.kernel.isa, plan.target
    words = -(-target.field.degree // 64)
    if not plan.is_small or not source.calls_arithmetic:
        vector = isa.bits // 8 * (2 if isa.two_way_vector else 1)
        spills = max(16 * words * max(16, vector), 44 * source.inlined_element_bytes)
        return 3072 + spills + source.array_bytes
    kernel = 640 + source.array_bytes + 96 * words * (isa.bits > 64)
    protocols = (depth + 144 * words for name, depth in _FRAMES.items() if name in reached)
    wider = (512 + 32 * words) * (isa.word_bits == 64)
    return -(-(max([kernel, *protocols]) + wider) // 64) * 64


def _bounds(needs: Sequence[tuple[int, str]]) -> Bounds:
    conditions: dict[int, list[str]] = defaultdict(list)
    seen: set[str] = set()
    for size, condition in sorted(needs, key=lambda need: -need[0]):
        if "1" not in seen and seen.isdisjoint([condition, *condition.split(" && ")]):
            conditions[size].append(condition)
            seen.add(condition)
    return [(each, size) for size, each in conditions.items()]
