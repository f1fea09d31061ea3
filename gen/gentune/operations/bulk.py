"""The public functions on long rows of field elements.

A harness repeats their samples for any n. So an array without that extent has one sample, and the
sums of a fold come back to where they started.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from gentune.operations.field import ELEMENT, SECOND
from gentune.operations.record import Fold, Kind, Operation, Section, noise
from gentune.reference.linear import RowFunctions, horner
from gentune.reference.target import Target

_SAMPLES = 7
_ROWS, _COLUMNS, _SIDE = 4, 10, 4

_ROUTINES = Section(
    "a binary field",
    lambda target: RowFunctions(target.field),
    preambles=("bulk",),
    is_usual=lambda target: not target.curve,
)
_BODIES = replace(_ROUTINES, folder="bulk")


def _coefficient(target: Target) -> bytes:
    """Neither 0 nor 1."""
    field = target.field
    drawn = (noise(i, field.byte_length) for i in count(3))
    return next(x for x in drawn if field.reduce(int.from_bytes(x)) > 1)


def _start(target: Target) -> bytes:
    """The state that Horner's rule is in again after all the samples, twice."""
    field, h = target.field, int.from_bytes(_coefficient(target))
    items = [*map(int.from_bytes, ELEMENT.samples(target))] * 2
    gap = 1 ^ horner(field, 1, h, [0] * len(items))
    state = field.mul(horner(field, 0, h, items), field.inv(gap)) if gap else h
    return state.to_bytes(field.byte_length)


def _invertible(target: Target) -> bytes:
    """Its first pivot lies in its last row."""
    width, functions = target.field.byte_length, RowFunctions(target.field)
    for label in count():
        rows = [noise((_SIDE * label + i) % 251, _SIDE * width) for i in range(_SIDE)]
        matrix = b"".join(bytes(width) + row[width:] for row in rows[1:]) + rows[0]
        if functions.solve(matrix, bytes(_SIDE * width)):
            return matrix
    raise AssertionError


def _noise(label: int, height: int) -> Callable[[Target], bytes]:
    return lambda target: noise(label, height * target.field.byte_length)


def _shared(sample: Callable[[Target], bytes], *extents: str, times: int = _SAMPLES) -> Kind:
    return replace(ELEMENT, samples=lambda target: [sample(target)] * times, extents=extents)


def _columns(extent: str, height: int) -> Kind:
    def samples(target: Target) -> Sequence[bytes]:
        edges = [item * height for item in ELEMENT.samples(target)[3:5]]
        return [_noise(i, height)(target) for i in range(_SAMPLES - len(edges))] + edges

    return replace(ELEMENT, samples=samples, extents=(extent, "n"))


def _twice(kind: Kind) -> Kind:
    return replace(kind, samples=lambda target: [*kind.samples(target)] * 2)


def _updated(kind: Kind) -> Kind:
    return replace(kind, is_updated=True)


def _record(
    section: Section, verb: str, contract: str, outputs: dict[str, Kind], inputs: dict[str, Kind]
) -> Operation:
    name, reference = f"field_{verb}", getattr(RowFunctions, verb)
    return Operation(section, name, contract, outputs, inputs, reference, (name,), has_ok=False)


_ONE = _shared(_coefficient)
_SCALE = _record(
    _ROUTINES,
    "scale",
    "r[i] = c * x[i]. r may be exactly x.",
    {"r": ELEMENT},
    {"x": ELEMENT, "c": _ONE},
)
_AXPY = _record(
    _ROUTINES,
    "axpy",
    "y[i] += c * x[i]. y may be exactly x.",
    {},
    {"y": _updated(SECOND), "x": ELEMENT, "c": _ONE},
)
_DOT = _record(
    _BODIES,
    "dot",
    "r = the sum of a[i] * b[i].",
    {"r": _ONE},
    {"a": _twice(ELEMENT), "b": _twice(SECOND)},
)
_HORNER = _record(
    _ROUTINES,
    "horner",
    "state = (state + x[i]) * h, for each i in turn. With n = 0 it is not touched.",
    {},
    {
        "state": _updated(_shared(_start, times=2 * _SAMPLES)),
        "h": _twice(_ONE),
        "x": _twice(ELEMENT),
    },
)
_MATMUL = _record(
    _BODIES,
    "matmul",
    "out[i] = the sum over j of matrix[i * columns + j] * in[j]. No output overlaps an input.",
    {"out": replace(_columns("rows", _ROWS), by_pointers=True)},
    {
        "matrix": _shared(_noise(9, _ROWS * _COLUMNS), "rows", "columns"),
        "in": replace(_columns("columns", _COLUMNS), by_pointers=True),
    },
)
_SOLVE = _record(
    _BODIES,
    "solve",
    "b becomes a^-1 b, and a is wiped. Both lie by rows.\n"
    "Returns 1; or 0 if a is singular, and then b is zero. Nothing else about a shows.",
    {},
    {
        "a": replace(_shared(_invertible, "k", "k"), is_spent=True),
        "b": _updated(_columns("k", _SIDE)),
    },
)

BULK_OPERATIONS = (
    _SCALE,
    _AXPY,
    replace(_DOT, shape=Fold(), is_shallow=True),
    replace(_HORNER, shape=Fold()),
    replace(_MATMUL, extents={"rows": _ROWS, "columns": _COLUMNS}),
    replace(_SOLVE, extents={"k": _SIDE}, has_verdict=True),
)
