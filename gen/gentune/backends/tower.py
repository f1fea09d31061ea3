"""The quadratic tower, u^2 = u + 1, lowered to calls of a back end's code for its base field."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from gentune.backends.backend import Backend, Choices, FieldCode, Usage
from gentune.backends.calls import label
from gentune.ir.allocate import Policy, allocate
from gentune.ir.program import COPIES, Instruction, Place, registers
from gentune.ir.schedule import Output
from gentune.isa import Isa
from gentune.reference.field import Field
from gentune.reference.target import Target
from gentune.reference.tower import Tower
from gentune.tracing.element import E
from gentune.tracing.formula import Formula, InOut

_LARGEST_SPARE_ON_STACK = 256  # bytes; the compiler keeps those in registers


# The tower's operations, on the halves of a = a0 + a1 u. The result may take a's place, or b's, so
# each half of b must be read no later than that of a.
def _mul(a0: InOut[E], a1: InOut[E], b0: E, b1: E) -> tuple[E, E]:
    middle, low = (a0 + a1) * (b0 + b1), a0 * b0
    return a1 * b1 + low, middle + low


def _square(a0: InOut[E], a1: InOut[E]) -> tuple[E, E]:
    return (a0 + a1).square(), a1.square()


def _sqrt(a0: InOut[E], a1: InOut[E]) -> tuple[E, E]:
    low, high = a0.sqrt(), a1.sqrt()
    return low + high, high


def _scale(a0: InOut[E], a1: InOut[E], c0: int, c1: int) -> tuple[E, E]:
    high, low = (a0 + a1) * c1, a1 * c1
    return a0 * c0 + low, a1 * c0 + high


class Lowered(NamedTuple):
    statements: list[str]
    spares: int
    factors: dict[str, int]  # of each k_base_scale_NAME that it calls


def field_code(
    backend: Backend,
    field: Field,
    isa: Isa,
    choices: Choices,
    constants: Mapping[str, int],
    usage: Usage,
) -> FieldCode:
    """Any field's code, with `k_scale_NAME` for each of the constants."""
    if not isinstance(field, Tower):
        return backend.generate(field, isa, choices, constants, usage)
    fused = backend.fuse_tower(field, isa, choices, constants, usage)
    formulas = {} if fused else {"mul": Formula(_mul), "square": Formula(_square)}
    formulas["sqrt"] = Formula(_sqrt)
    own = {} if fused and fused.has_sums else constants
    for name, constant in own.items():
        c0, c1 = field.halves(constant)
        formulas[f"scale_{name}"] = Formula(_scale).given(c0=c0, c1=c1)
    lowered = {name: _lowered(formula, field.base) for name, formula in formulas.items()}
    factors = {name: c for each in lowered.values() for name, c in each.factors.items()}
    plain = usage._replace(sums=False, two_way=False, in_tower=True)
    base = backend.generate(field.base, isa, choices, factors, plain)
    spares = max(2 * usage.bulk, *(each.spares for each in lowered.values()))
    values = {
        "base": base,
        "fused": fused,
        "functions": lowered,
        "sqrt": usage.sqrt,
        "spares": spares,
        "spares_on_stack": base.element_bytes <= _LARGEST_SPARE_ON_STACK,
    }
    element, scratch = 2 * base.element_bytes, base.scratch_bytes + spares * base.element_bytes
    array = max(base.array_bytes, fused.array_bytes if fused else 0)
    bulk = base.bulk._replace(
        total_bytes=3 * base.bulk.total_bytes, factor_bytes=3 * base.bulk.factor_bytes
    )
    sizes = base.lanes, element, scratch
    return FieldCode("bundle/tower.c.j2", values, *sizes, base.tables, array, bulk)


@lru_cache(maxsize=64)
def _lowered(formula: Formula, base: Field) -> Lowered:
    """Allocated as if r were a, so that it may be."""
    trace = formula.trace(Target("", base))
    outputs = [Output(value, Place(name)) for name, value in trace.results.items()]
    policy = Policy(memory_targets=True, prefixes={"": "spare"})
    program = allocate(trace.nodes, [[*trace.nodes, *outputs]], trace.graph.memory, policy)
    spares, factors = registers(program), {}
    lines = [f"K_SPARE({name}, {i});" for i, name in enumerate(spares)]
    halves = {Place(name): f"K_C{name[1]}({name[0]})" for name in trace.inputs}
    for instruction in program:
        assert isinstance(instruction, Instruction)
        op, target, places, detail, _ = instruction
        sources = [halves[x] if isinstance(x, Place) else x for x in places]
        if isinstance(target, Place):
            halves[target] = f"K_C{target.buffer[1]}(r)"
            target = halves[target]
        scratch = ["&s->base"] * (op not in ("add", *COPIES))
        if op == "scale":
            name = label(detail, trace.target)
            factors[name], op = detail, f"scale_{name}"
        arguments = ", ".join([target, *sources, *scratch])
        lines.append(f"k_base_{'copy' if op in COPIES else op}({arguments});")
    return Lowered(lines, len(spares), factors)
