"""Figures, and the files of `compare` and `sweep` that hold them. docs/research.md has the keys."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Generic, TypeVar

import msgspec

from gentune.errors import InputError
from gentune.formats.document import parse_document
from gentune.formats.text_file import read_text
from gentune.messages import located
from gentune.toolchain.race import Timing

VERSION = 1
DEFAULT = "default"  # in the place of a kernel: a context that chooses its own
_MOST_BYTES = 100_000_000

Text = Annotated[str, msgspec.Meta(pattern=r"\A[^\x00-\x1f\x7f-\x9f\ud800-\udfff]*\Z")]
Word = Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z0-9_]{1,60}\Z")]  # may go into a file's name
Cycles = Annotated[float, msgspec.Meta(ge=1e-6, le=1e15)]
Amount = Annotated[float, msgspec.Meta(ge=0, le=1e15)]
Size = Annotated[int, msgspec.Meta(ge=0, le=10**15)]
Count = Annotated[int, msgspec.Meta(ge=1, le=10**15)]


@dataclass(frozen=True)
class Origin:
    cpu: Text
    compiler: Text
    command: Text
    generator: Text  # gen-tune's version

    @property
    def machine(self) -> str:
        return f"{self.cpu}, {self.compiler}"


@dataclass(frozen=True)
class Counts:
    """Field operations for each item. Those inside an inversion are left out."""

    products: Amount
    squares: Amount
    linear_maps: Amount  # products by constants, square roots and half-traces
    inversions: Amount
    in_subfield: Amount  # any of the first three, in a tower's base field


@dataclass(frozen=True)
class Figure:
    operation: Word
    implementation: Text  # a kernel, DEFAULT or a peer
    is_peer: bool
    method: Text
    n: Count
    cycles: Cycles  # for each item, in the best sample
    median: Cycles
    counts: Counts | None = None
    code_bytes: Size | None = None
    table_bytes: Size | None = None
    context_bytes: Size | None = None

    @property
    def timing(self) -> Timing:
        return Timing(self.cycles, self.median)

    @property
    def spread(self) -> float:
        return self.timing.noise

    @property
    def is_kernel(self) -> bool:
        return not self.is_peer and self.implementation != DEFAULT


def speedups(figure: Figure, race: Iterable[Figure]) -> dict[str, float]:
    """Over each peer that ran the same operation. Peers verify in variable time too."""
    operation = figure.operation.removesuffix("_vartime")
    peers = [each for each in race if each.is_peer and each.operation == operation]
    if figure.method.startswith("order") or any(x.method.startswith("order") for x in peers):
        peers = [each for each in peers if each.method == figure.method]
    return {} if figure.is_peer else {p.implementation: p.cycles / figure.cycles for p in peers}


@dataclass(frozen=True)
class Comparison:
    """One target on one machine, all from one race."""

    origin: Origin
    target: Text
    alias: Text
    fingerprint: Text  # of its parameters, as targets may share a name
    security_bits: Size | None
    figures: Annotated[tuple[Figure, ...], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Product:
    kernel: Text
    backend: Text
    choices: Text
    searched: bool  # or else the budget was too short, and they are those of `emit`
    cycles: Cycles
    median: Cycles
    limit: Text | None = None
    limit_cycles: Cycles | None = None

    @property
    def timing(self) -> Timing:
        return Timing(self.cycles, self.median)


@dataclass(frozen=True)
class SweptField:
    origin: Origin
    degree: Count
    modulus: Text
    products: Annotated[tuple[Product, ...], msgspec.Meta(min_length=1)]


R = TypeVar("R")


@dataclass(frozen=True)
class Format(Generic[R]):
    command: str
    record: type[R]

    @property
    def file(self) -> str:
        return f"{self.command}.json"

    def to_json(self, records: Sequence[R]) -> str:
        header = {"format": f"gen-tune {self.command}", "version": VERSION}
        text = json.dumps(header | {"results": msgspec.to_builtins(records)})
        # A line for each figure keeps the file short, and lets it diff well.
        return re.sub(r' ?(\{"(origin|operation|kernel)": )', r"\n\1", text) + "\n"

    def read(self, path: Path) -> list[R]:
        text, again = read_text(path, _MOST_BYTES), f"Run `gen-tune {self.command}` again."
        with located(str(path)):
            document = parse_document(
                text, "result file", f"gen-tune {self.command}", VERSION, again
            )
            results = document.get("results")
            if not isinstance(results, list) or not results:
                raise InputError("the result file is damaged: it lists no results", again)
            return [self._record(i, each, again) for i, each in enumerate(results, 1)]

    def _record(self, number: int, value: object, hint: str) -> R:
        try:
            return msgspec.convert(value, self.record)
        except msgspec.ValidationError as error:
            raise InputError(f"result {number} is damaged: {error}", hint) from None


COMPARISONS, SWEEPS = Format("compare", Comparison), Format("sweep", SweptField)


def printable(text: str) -> str:
    """A user's text as a result may hold it."""
    return "".join(each if each.isprintable() else "?" for each in text)
