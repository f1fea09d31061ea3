"""Writes one kernel's C file: its field, its traced formulas and the loops around them."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gentune.backends.backend import Choices, FieldCode, Pair, Table, Usage
from gentune.backends.kernels import Kernel
from gentune.backends.representation import Representation, representation
from gentune.backends.tower import field_code
from gentune.emit import parts
from gentune.emit.comb import Comb, comb_entries, comb_start
from gentune.emit.multipliers import Multiplier
from gentune.emit.render import render, words
from gentune.emit.routines import needs
from gentune.emit.scheme import Scheme
from gentune.formulas.tracer import Tracer
from gentune.plans.methods import LADDER
from gentune.reference import poly
from gentune.reference.target import Target

_GROUP_BYTES = 8192  # for each of the arrays that hold a group of blocks
_LARGEST_GROUP = 64


@dataclass(frozen=True)
class KernelSource:
    kernel: Kernel
    scheme: Scheme
    description: str
    text: str
    tables: Sequence[Table]
    group: int  # the blocks that share an inversion
    memory_bytes: int
    # The field operations of each C function that makes no calls for them.
    tallies: Mapping[str, Mapping[str, int]] | None = None


def kernel_source(
    target: Target, kernel: Kernel, choices: Choices, scheme: Scheme, routines: Sequence[str]
) -> KernelSource:
    field, backend = target.field, kernel.backend
    wanted = [needs(name, target, scheme) for name in routines]
    used = sorted(dict.fromkeys(p for each in wanted for p in each.parts), key=lambda p: p.rank)
    method = _joined([multiplier for each in wanted for multiplier in each.multipliers])
    scheme = Scheme(
        scheme.comb if parts.FIXED_BASE in used else None,
        scheme.variable if parts.VARIABLE_BASE in used else LADDER,
    )
    scalar_bytes = max(target.curve.scalar_bytes, method.digit_bytes) if target.curve else 0
    chosen = representation(field, choices)
    basis = chosen if chosen.changes_basis else None
    tracer = Tracer(backend.fusion(chosen.inner, choices), Usage(basis=basis))
    for formula in dict.fromkeys(formula for part in used for formula in part.formulas):
        formula.trace(tracer, target)
    usage = tracer.usage._replace(sqrt=tracer.usage.sqrt or "field_sqrt" in routines)
    code = field_code(backend, chosen.inner, kernel.isa, choices, tracer.factors, usage)

    tables, macros = list(code.tables), {part.macro: "1" for part in used if part.macro}
    macros |= {name: str(value) for name, value in method.macros.items()}
    entries = [len(runs[0]) for runs in method.tables.values()]
    for macro, points in method.tables.items():
        runs = [list(map(chosen.pair, run)) for run in points]
        # Named by its content, so that the kernels which agree on it share it.
        name = f"{backend.name}_{hashlib.sha256(repr(runs).encode()).hexdigest()[:8]}"
        tables.append(backend.point_table(name, field, runs))
        macros[macro] = f"NAME_{name}"
    if scheme.comb and target.curve:
        runs = [list(map(chosen.pair, run)) for run in comb_entries(target.curve, scheme.comb)]
        name = f"{backend.name}_{scheme.comb}" + (f"_{basis.label}" if basis else "")
        tables.append(backend.point_table(name, field, runs))
        start = _pair_words(chosen, comb_start(target.curve, scheme.comb))
        macros |= _comb_macros(scheme.comb, tables[-1], start)
        entries.append(scheme.comb.entries)
    if parts.GENERATOR_LADDER in used and target.curve:
        macros["K_GENERATOR_WORDS"] = _pair_words(chosen, target.curve.generator)
    lookup = backend.lookup_vectors(max(entries)) if entries else 0
    sizes = {"K_HELD": method.held, "K_DIGIT_BYTES": method.digit_bytes, "K_LOOKUP_VECTORS": lookup}
    macros |= {name: str(size) for name, size in sizes.items() if size}
    temporaries = max([1, *(function.temporaries for function in tracer.functions)])
    group = max(1, min(_LARGEST_GROUP, _GROUP_BYTES // code.element_bytes))
    memory = code.scratch_bytes + (1 + temporaries + 2 * group) * code.element_bytes
    if parts.POINTS in used:
        memory += _curve_memory(kernel, code, lookup, method, group, scalar_bytes)
    memory += -memory % 64

    description = backend.describe(field, choices)
    text = render(
        "kernel.c.j2",
        kernel=kernel,
        isa=kernel.isa,
        code=code,
        modulus=poly.to_text(field.modulus),
        description=description,
        scheme=scheme if parts.POINTS in used else None,
        field_source=render(code.template, isa=kernel.isa, **code.values),
        group=group,
        scalar_bytes=scalar_bytes,
        memory_bytes=memory,
        log_lanes=code.lanes.bit_length() - 1,
        macros=macros,
        temporaries=temporaries,
        constants=map(field.in_words, tracer.values),
        is_tower=field != field.base,
        functions=tracer.functions,
        headers=dict.fromkeys(part.header.format(backend=backend.name) for part in used),
        routines=routines,
    )
    return KernelSource(kernel, scheme, description, text, tables, group, memory)


def _joined(methods: Sequence[Multiplier]) -> Multiplier:
    """What serves them all. They take turns in the same memory."""
    return Multiplier(
        (),
        0,
        0,
        {name: value for method in methods for name, value in method.macros.items()},
        max((method.held for method in methods), default=0),
        max((method.digit_bytes for method in methods), default=0),
        {name: runs for method in methods for name, runs in method.tables.items()},
    )


def _curve_memory(
    kernel: Kernel,
    code: FieldCode,
    lookup: int,
    method: Multiplier,
    group: int,
    scalar_bytes: int,
) -> int:
    """A bound on what `k_curve_memory` adds to the work area and the divisors. C checks it."""
    vector = kernel.isa.bits // 8
    scalars = max(vector, 8 * code.lanes) * -(-scalar_bytes // 8)
    slot = 4 * code.element_bytes + scalars + vector
    flags = max(64, code.lanes) + code.lanes * method.digit_bytes + vector
    return group * slot + (4 + method.held) * code.element_bytes + lookup * vector + flags


def _pair_words(chosen: Representation, pair: Pair) -> str:
    return "{" + ", ".join(words(chosen.outer.in_words(x)) for x in chosen.pair(pair)) + "}"


def _comb_macros(comb: Comb, table: Table, start: str) -> dict[str, str]:
    return {
        "K_COMBS": str(comb.count),
        "K_COMB_TEETH": str(comb.teeth),
        "K_COMB_SPACING": str(comb.spacing),
        "K_COMB_TABLE": f"NAME_{table.name}",
        "K_COMB_START": start,
    }
