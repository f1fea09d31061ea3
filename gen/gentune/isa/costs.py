"""What instructions cost, for the models. A set without figures here gets the usual ones."""

from typing import NamedTuple

from gentune.isa import table
from gentune.isa.records import Isa


class Costs(NamedTuple):
    # Bit planes.
    gates_per_cycle: float = 2.0  # what straight-line code sustains
    pass_scale: float = 1.4  # the time of a pass over memory, relative to AVX2 on Zen 3
    # Words, in cycles for each instruction.
    product: float = 0.7
    beside_product: float = 0.5  # the part of that in which nothing else can issue
    simple: float = 0.4
    shift_surcharge: float = 0.8  # in simple instructions: fewer units shift vectors than add them


_X86 = Costs(product=2, beside_product=0.7, simple=0.28)


def _expanded(cycles: float) -> Costs:
    """For a product of many instructions. In general registers that is for each of its words."""
    return Costs(product=cycles, beside_product=cycles, simple=0.35, shift_surcharge=0)


_COSTS = {
    table.SSE2: _X86._replace(gates_per_cycle=2.8, pass_scale=1.0),
    table.AVX2: _X86._replace(gates_per_cycle=3.3, pass_scale=1.0),
    table.AVX512: Costs(1.8, 1.5, product=2, beside_product=1.2, simple=0.4),
    table.PORTABLE: Costs(product=1, beside_product=1, simple=0.5, shift_surcharge=0),
    table.NEON_ONE: _expanded(14),
    table.HOLES: _expanded(18),
    table.HOLES32: _expanded(28),
    table.WORDS32: _expanded(12),
    table.THUMB2: _expanded(9),
}

# In simple instructions, on the sets where they take several.
EXPANSIONS = {"spread": 15, "even_bits": 16}

# On a core that issues in order, as LLVM models the Cortex-A55.
LATENCIES = {
    "load": 3,
    "xor": 1,
    **dict.fromkeys(("product0", "product1", "low", "high", "straddle", "swap_words"), 4),
    **dict.fromkeys(("shift_left", "shift_right"), 2),
}


def costs(isa: Isa) -> Costs:
    """Its own, or else those of the set that it extends."""
    return _COSTS.get(isa) or (costs(isa.base) if isa.base else Costs())
