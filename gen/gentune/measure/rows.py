"""Times the functions on long rows at the sizes that their users have, and peers on the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from gentune.codegen.bundle import Bundle, Options, make_bundle
from gentune.codegen.render import render, runtime, with_prefix
from gentune.measure.candidates import Candidate, Setup
from gentune.measure.results import DEFAULT
from gentune.operations.bulk import BULK_OPERATIONS
from gentune.operations.orders import item_bytes
from gentune.toolchain.race import Case, digest
from gentune.toolchain.workloads import bundle_objects

_SIDE = 64  # as in runtime/harness/timing/rows.h
_ROW_BYTES = {
    "mul": 8192,
    "scale": 8192,
    "axpy": 8192,
    "dot": 8192,
    "horner": 16384,
    "matmul": 16384,
}
_LARGEST_SOLVED_DEGREE = 128  # above it, one system of that size would take much of the race
# For each item, as `bench` counts them. Elimination takes half as many more in a.
PRODUCTS = {f"field_{verb}": 1 for verb in _ROW_BYTES} | {"field_matmul": 40, "field_solve": 96}


class Steps(NamedTuple):
    """The C functions of a case; see `open_rows`."""

    call: str
    prepare: str = "NULL"
    finish: str = "NULL"


@dataclass(frozen=True)
class RowRace:
    """A bundle in one order of bytes, and the cases on it."""

    setup: Setup
    order: str

    @cached_property
    def bundle(self) -> Bundle:
        ops = ["field_mul", "field_inv", *(op.name for op in BULK_OPERATIONS)]
        return make_bundle(
            self.setup.plan, Options(self.prefix, self.setup.kernels, ops, order=self.order)
        )

    @cached_property
    def prefix(self) -> str:
        return "rows" + digest(self.order, repr(self.setup.plan))

    @cached_property
    def counts(self) -> dict[str, int]:
        field = self.setup.plan.target.field
        counts = {verb: size // item_bytes(field, self.order) for verb, size in _ROW_BYTES.items()}
        return counts | ({"solve": _SIDE * _SIDE} if field.degree <= _LARGEST_SOLVED_DEGREE else {})

    def own(self, counts: Sequence[tuple[str, int]] = ()) -> list[Candidate]:
        cases = [(verb, n, Steps(verb)) for verb, n in counts or self.counts.items()]
        return self.candidates(DEFAULT, "", cases)

    def of_peer(
        self, name: str, source: str, steps: Mapping[str, Steps], libraries: Sequence[str]
    ) -> list[Candidate]:
        """Ours too, if the order is not the plan's."""
        cases = [(verb, self.counts[verb], each) for verb, each in steps.items()]
        theirs = [replace(x, libraries=libraries) for x in self.candidates(name, source, cases)]
        if self.order == self.setup.plan.order:
            return theirs
        both = [*self.own([(verb, n) for verb, n, _ in cases]), *theirs]
        return [replace(each, method=f"order {self.order}") for each in both]

    def candidates(
        self, name: str, source: str, cases: Sequence[tuple[str, int, Steps]]
    ) -> list[Candidate]:
        harness, unit = self.setup.harness, "r" + digest(self.prefix, source, repr(cases))
        folder, objects = bundle_objects(harness, self.bundle)
        text = render(
            "harness/timing/rows.c.j2",
            folder=folder,
            prefix=self.prefix,
            unit=unit,
            rows=runtime("harness/timing/rows.h"),
            peer=source.replace('#include "rows.h"\n', ""),
            cases=[(n, (verb, x.prepare, x.call, x.finish)) for verb, n, x in cases],
        )
        objects += harness.compile([with_prefix(text, self.prefix)])
        labels = ((f"field_{verb}", n) for verb, n, _ in cases)
        return [
            Candidate(op, name, n, Case(unit, i, f"{op} of {name}"), objects, is_peer=bool(source))
            for i, (op, n) in enumerate(labels)
        ]
