"""What is stated once of each public function, and the C parameters that follow from it."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import cache, cached_property
from itertools import starmap
from math import prod
from typing import Any, NamedTuple, TypeVar

from gentune.operations.orders import BIG, item_bytes
from gentune.reference.target import Target

T = TypeVar("T")
CHOSEN = "chosen"  # in place of a byte order: the one that `--order` chooses


@dataclass(frozen=True)
class Kind:
    """A kind of item. Its samples are a random one and then the edges. Kinds that meet in one
    function have the same odd number of them, so that each visits every lane."""

    name: str
    c_bytes: str = ""  # its width as C spells it; without one, each call gives the width
    width: Callable[[Target], int] | None = None
    samples: Callable[[Target], Sequence[bytes]] = lambda _: ()
    number: str = ""  # the byte order in which it is an integer, if it is one
    is_secret: bool = True  # whether it must steer no branch or address
    in_blocks: bool = False
    label: str = ""  # a public string that comes before the array and holds for all of it
    other_widths: tuple[int, ...] = ()  # that take other code than the samples' width does
    is_optional: bool = False  # its items may be empty, and are so by default in Python
    is_spent: bool = False  # a call wipes the inputs of this kind
    survives_rejection: bool = False  # a rejected item's output is not zeroed
    extents: tuple[str, ...] = ("n",)  # the parameters whose product is an array's items
    by_pointers: bool = False  # to each row, where the last extent is that of a row
    is_updated: bool = False  # an input that is the output too

    @property
    def count(self) -> str:
        """In words."""
        if self.by_pointers:
            return f"{self.extents[0]} pointers, each to {self.extents[1]} items"
        return f"{' * '.join(self.extents)} items" if self.extents else "one item"

    def bytes_on(self, target: Target, order: str = BIG) -> int:
        """Where each call gives the width, this is that of the samples."""
        if self.number == CHOSEN:
            return item_bytes(target.field, order)
        return self.width(target) if self.width else len(self.samples(target)[0])


@dataclass(frozen=True)
class Map:
    """The shape in which item i of the outputs depends on item i of the inputs alone."""

    count: str = "n"

    def results(self, function: Callable[..., T], columns: Sequence[Sequence[bytes]]) -> list[T]:
        return list(starmap(cache(function), zip(*columns, strict=True)))


@dataclass(frozen=True)
class Fold(Map):
    """The shape with one item out. Result i is that of the items up to i."""

    def results(self, function: Callable[..., T], columns: Sequence[Sequence[bytes]]) -> list[T]:
        return [function(*(x[: i + 1] for x in columns)) for i in range(len(columns[0]))]


@dataclass(frozen=True)
class Section:
    """What related functions share."""

    needs: str  # the targets that have them, in words
    functions: Callable[[Target], Any]  # the object whose methods are their references
    preambles: tuple[str, ...] = ()  # in templates/bundle/header/, to come before the first
    # Of runtime/protocols/, with a file for each. Without one, each is just its routine.
    folder: str = ""
    obstacle: Callable[[Target], str | None] = lambda _: None  # what a target of the family lacks
    is_usual: Callable[[Target], bool] = lambda _: True  # else only `--ops` brings them


class Role(StrEnum):
    OUTPUT = auto()
    OK = auto()
    LABEL = auto()
    INPUT = auto()
    WIDTH = auto()
    EXTENT = auto()
    COUNT = auto()
    RANDOM = auto()
    STATE = auto()


class Parameter(NamedTuple):
    role: Role
    c_type: str
    name: str
    array: str = ""  # the one that it is, or that it describes


@dataclass(frozen=True, eq=False)
class Operation:
    section: Section
    name: str
    contract: str  # for the header and for Python's `help`; each line is a paragraph
    outputs: Mapping[str, Kind]
    inputs: Mapping[str, Kind]
    # A method that maps an item of each input, then the random bytes, to the outputs back to back.
    reference: Callable[..., bytes | None]
    routines: tuple[str, ...]  # of the kernels; the first takes most of its time
    has_ok: bool = True
    random: Kind | None = None  # what it draws for each item
    batched: bool = False  # whether its C needs buffers, and so is given a batch at a time
    is_shallow: bool = False  # whether it leaves little more on the stack than a field function
    companions: tuple[str, ...] = ()  # the functions that it is of no use without
    keywords: Mapping[str, str] = field(default_factory=dict)  # Python's names, if not C's
    shape: Map = field(default_factory=Map)
    # Its counts besides n, as its known answers have them. There, an item is all that goes with one
    # of the n: a column of a matrix with n of them, or the whole of any other.
    extents: Mapping[str, int] = field(default_factory=dict)
    has_verdict: bool = False  # one for the whole call, which its body returns

    @property
    def results(self) -> dict[str, Kind]:
        """The outputs, and the inputs that it updates."""
        return {**self.outputs, **{x: kind for x, kind in self.inputs.items() if kind.is_updated}}

    @property
    def is_bulk(self) -> bool:
        """Whether it works on rows, and not item by item."""
        return any(kind.extents != ("n",) for kind in self.arrays.values())

    def height(self, kind: Kind) -> int:
        """The elements of such an item."""
        return prod(self.extents.get(name, 1) for name in kind.extents)

    @property
    def sampled(self) -> dict[str, Kind]:
        """The inputs, and the random bytes as one more."""
        return {**self.inputs, **({"random": self.random} if self.random else {})}

    @cached_property
    def arrays(self) -> dict[str, Kind]:
        return {**self.sampled, **self.outputs}

    @property
    def needs_curve(self) -> bool:
        return any(kind.number != CHOSEN for kind in self.arrays.values())

    @property
    def on_blocks(self) -> bool:
        return any(kind.in_blocks for kind in self.arrays.values())

    @property
    def has_secrets(self) -> bool:
        return any(kind.is_secret for kind in self.arrays.values())

    @property
    def can_fail(self) -> bool:
        return self.has_ok or self.has_verdict or self.random is not None

    @cached_property
    def parameters(self) -> list[Parameter]:
        """In C, after the context."""
        return list(self._parameters())

    def _parameters(self) -> Iterator[Parameter]:
        def pointer(kind: Kind) -> str:
            return "void *" if kind.in_blocks else "uint8_t *" + "const *" * kind.by_pointers

        for name, kind in self.outputs.items():
            yield Parameter(Role.OUTPUT, pointer(kind), name, name)
        if self.has_ok:
            yield Parameter(Role.OK, "uint8_t *", "ok")
        for name, kind in self.inputs.items():
            if kind.label:
                yield Parameter(Role.LABEL, "const char *", kind.label, name)
            is_written = kind.is_spent or kind.is_updated
            yield Parameter(Role.INPUT, "const " * (not is_written) + pointer(kind), name, name)
            if not kind.c_bytes:
                yield Parameter(Role.WIDTH, "size_t ", f"{name}_bytes", name)
        yield from (Parameter(Role.EXTENT, "size_t ", name) for name in self.extents)
        yield Parameter(Role.COUNT, "size_t ", self.shape.count)
        if self.random:
            yield Parameter(Role.RANDOM, "NAME_random *", "random", "random")
            yield Parameter(Role.STATE, "void *", "state", "random")

    def answer(self, target: Target, *items: bytes, **labels: str) -> bytes | None:
        """The reference's, with None for a rejection."""
        return self.reference(self.section.functions(target), *items, **labels)


def vartime(op: Operation, routines: tuple[str, ...]) -> Operation:
    """The function that gives the same verdicts sooner, as it hides nothing."""
    return replace(
        op,
        name=f"{op.name}_vartime",
        contract=f"The verdicts of {op.name}, and sooner on few items.\n"
        "Timing: NOT constant. Branches and addresses depend on all inputs, which must be public.",
        inputs={name: replace(kind, is_secret=False) for name, kind in op.inputs.items()},
        routines=routines,
    )


def by_main_routine(ops: Sequence[Operation]) -> dict[str, Operation]:
    """The function that stands for each routine: the first to spend most of its time there."""
    return {op.routines[0]: op for op in reversed(ops) if op.routines}


def of_curve(function: Callable[[Any], T]) -> Callable[[Target], T]:
    return lambda target: function(target.curve)


def noise(label: int, width: int) -> bytes:
    return hashlib.shake_128(bytes([label])).digest(width)
