"""The routines that a kernel exports: the fragment that defines each, and the work that it does."""

from collections import Counter
from typing import NamedTuple

from gentune.backends.backend import Cycles
from gentune.families.weierstrass.multipliers import Multiplier, ladder_work
from gentune.families.weierstrass.staging import Staged, staged
from gentune.plan import MOST_CYCLES, Cost
from gentune.reference.field import Field
from gentune.reference.program import Program
from gentune.symbols import choice
from gentune.tracing.inversion import addition_chain


class Needs(NamedTuple):
    """A routine's fragment and, for the cost model, what it does to one block."""

    fragment: str
    products: float
    squares: float
    conversions: float
    inversions: int = 0  # which a group of blocks shares
    methods: tuple[Multiplier, ...] = ()
    share: float = 1  # of the time of its CONSTANT_TIME_STEPS, if it has any
    by_factors: float = 0  # products by a coefficient that serves the whole call
    setup: float = 0  # the products that a call costs besides
    staged: Staged | None = None  # if it is a user's formula


def by_ladder(routine: str, bits: int) -> Needs:
    return Needs(f"curve/weierstrass/{routine}.h", *ladder_work(bits), 5, 1)


def by_method(routine: str, method: Multiplier, family: str = "weierstrass") -> Needs:
    return Needs(f"curve/{family}/{routine}.h", method.products, method.squares, 5, 1, (method,))


def by_formula(program: Program, field: Field) -> Needs:
    parts, ops = staged(program, field), Counter(step.op for step in program.steps)
    squares: float = sum(step.detail or 0 for step in program.steps if step.op == "square")
    squares += (len(program.steps) - ops["mul"] - ops["square"]) / 2 + ops["scale"] + ops["sqrt"]
    rounds = len(parts.stages) - 1
    products = ops["mul"] + 3 * (ops["inverse"] - rounds)
    conversions = len(parts.inputs) + len(parts.results)
    return Needs(f"field/own_{program.name}", products, squares, conversions, rounds, staged=parts)


def subgroup_test(name: str, products: float, squares: float) -> Multiplier:
    chosen = choice("chosen/subgroup_test", f"curve/weierstrass/member_by_{name}.h")
    return Multiplier([chosen], products, squares)


FIELD_ROUTINES = {
    "field_mul": Needs("field/field_mul.h", 1, 0, 3),
    "field_sqr": Needs("field/field_sqr.h", 0, 1, 2),
    "field_sqrt": Needs("field/field_sqrt.h", 0.5, 1, 2),
    "field_inv": Needs("field/field_inv.h", 0, 0, 2, 1),
    "field_scale": Needs("field/field_scale.h", 0, 0, 2, by_factors=1, setup=1),
    "field_axpy": Needs("field/field_axpy.h", 0, 0, 3, by_factors=1, setup=1),
    "field_dot": Needs("field/field_dot.h", 0.7, 0, 2, setup=1),
    "field_horner": Needs("field/field_horner.h", 0, 0, 1, by_factors=0.8, setup=12),
    # These two are for the shapes of their known answers, as measured costs are.
    "field_matmul": Needs("field/field_matmul.h", 0, 0, 14, by_factors=30, setup=20),
    "field_solve": Needs("field/field_solve.h", 0, 0, 48, by_factors=16, setup=60),
    "block_pack": Needs("field/blocks.h", 0, 0, 1),
    "block_unpack": Needs("field/blocks.h", 0, 0, 1),
    "block_add": Needs("field/blocks.h", 0, 0.5, 0),
    "block_mul": Needs("field/block_mul.h", 1, 0, 0),
    "block_sqr": Needs("field/block_sqr.h", 0, 1, 0),
    "block_inv": Needs("field/block_inv.h", 0, 0, 0, 1),
}
POINT_ROUTINES = {  # those that are the same on every curve
    "on_curve": Needs("curve/weierstrass/on_curve.h", 2, 3, 2),
    "add_points": Needs("curve/weierstrass/add_points.h", 2, 6, 6, 1),
    "compress": Needs("curve/weierstrass/compress.h", 1, 1, 3, 1),
}
# The routines that do the same work in constant time.
CONSTANT_TIME_STEPS = {
    "double_base_vartime": ("fixed_base", "variable_base", "add_points"),
    "group_recommit_vartime": ("group_recommit",),
}


def estimate(work: Needs, field: Field, cycles: Cycles, group: int) -> Cost:
    """The cost model's cycles for a routine whose blocks share an inversion `group` at a time."""
    m = field.base.degree
    one = (
        ((len(addition_chain(m - 1)) - 1) * cycles.mul + (m - 1) * cycles.square) * m / field.degree
    )
    link = 3 * cycles.mul + 45  # each link of the shared chain also waits for the one before
    shared = work.inversions * (one / group + link * (group > 1))
    block = work.products * cycles.mul + work.squares * cycles.square + shared
    block += work.conversions * cycles.convert + work.by_factors * (cycles.by_factor or cycles.mul)
    call = 20 + cycles.square + max(0, work.inversions * one - shared) + work.setup * cycles.mul
    return Cost(min(MOST_CYCLES, round(call)), min(MOST_CYCLES, round(block) + 1))
