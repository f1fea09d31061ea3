"""The public function of a user's formula."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial

from gentune.operations.field import ELEMENT
from gentune.operations.record import Kind, Operation, Section, noise
from gentune.reference.field import Field
from gentune.reference.program import Program
from gentune.reference.target import Target
from gentune.tracing import programs
from gentune.tracing.known import Known

ROUTINE_PREFIX = "formula_"
FORMULAS = Section("--formulas", lambda target: target.field)
_SAFE_PARAMETER = re.compile(r"(?!n$|r[0-9]*$|ok$|in$)[a-z][0-9]*")


def formula_operation(program: Program) -> Operation:
    """A parameter keeps its name in C only if no keyword or macro can be called so."""
    count = len(program.results)
    outputs = {"r" if count == 1 else f"r{i}": ELEMENT for i in range(count)}
    names = {_c_name(x, i): x for i, x in enumerate(program.inputs)}
    summary = re.sub(r"[^ -~]|[\\]|(?<=\*)/|/(?=\*)|\?(?=\?)|N(?=AME)", " ", program.summary)
    terms = f"Cost: {programs.cost(program)}. Inputs are taken modulo the polynomial."
    return Operation(
        FORMULAS,
        program.name,
        f"{summary}\n{terms}".strip(),
        outputs,
        {name: _input(i) for i, name in enumerate(names)},
        partial(_answer, program),
        (ROUTINE_PREFIX + program.name,),
        has_ok=False,
        keywords=names,
    )


def _c_name(name: str, i: int) -> str:
    if _SAFE_PARAMETER.fullmatch(name):
        return name
    return (
        f"{name}_"
        if re.fullmatch(r"(?!NAME|K_|k_)[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", name)
        else f"input_{i}"
    )


def _input(i: int) -> Kind:
    """Three random items of its own, and then the edges in an order of its own."""

    def samples(target: Target) -> list[bytes]:
        edges = ELEMENT.samples(target)[3:]
        drawn = [noise(3 * i + j, target.field.byte_length) for j in range(3)]
        return [*drawn, *edges[i % 4 :], *edges[: i % 4]]

    return replace(ELEMENT, samples=samples)


def _answer(program: Program, field: Field, *items: bytes) -> bytes:
    inputs = [Known(field, field.reduce(int.from_bytes(x)), Counter()) for x in items]
    return b"".join(
        x.value.to_bytes(field.byte_length) for x in programs.run(program, field, inputs)
    )
