"""Elements and masks that record what is done to them, in a graph that simplifies as it grows."""

import sys
from collections.abc import Callable, Mapping
from numbers import Integral
from types import FrameType
from typing import Any, NoReturn, cast

from gentune.ir.graph import Algebra, Graph, Node
from gentune.ir.program import Place, Value
from gentune.reference.field import Field
from gentune.tracing.element import select

ELEMENT, BASE, MASK = "", "base", "mask"  # the types of nodes; BASE is under a tower or F_{p^2}
MOST_OPERATIONS = 10_000  # of a user's formula

_LAWS: dict[str, Any] = {
    "commutative": ("add", "mul", "mask_both", "mask_differ"),
    "linear": ("square", "scale", "sqrt", "half_trace", "conjugate"),
    "products": ("mul",),
    "neutral": {"add": 0, "sub": 0, "mul": 1},
    "squares": {"mul": Node("square", (), 1)},
}
_BINARY, _PRIME = Algebra(sums=("add",), **_LAWS), Algebra(**_LAWS)


class Recording:
    """One run of a formula: its graph, and the names that its variables gave the values."""

    def __init__(self, field: object, is_users: bool = False) -> None:
        self.field, self.is_users, self._operations = field, is_users, 0
        self.is_binary = isinstance(field, Field)
        self.is_tower = isinstance(field, Field) and field != field.base
        self.graph = Graph(_BINARY if self.is_binary else _PRIME)
        self.names: dict[Value, str] = {}
        self._frames: dict[FrameType, None] = {}

    def element(self, name: str) -> "Traced":
        return Traced(self, self.graph.input(Place(name)))

    def mask(self, name: str) -> "TracedMask":
        return TracedMask(self, self.graph.input(Place(name), MASK))

    def run(self, function: Callable[..., object], arguments: Mapping[str, object]) -> list[Value]:
        returned = function(**arguments)
        while self._frames:  # what they assigned after their last operations
            self._read_names(self._frames.popitem()[0])
        results = returned if isinstance(returned, tuple | list) else (returned,)
        return [self.value_of(self.lifted(result), _Secret) for result in results]

    def lifted(self, operand: object) -> object:
        """An integer as an element."""
        if isinstance(operand, Integral) and not isinstance(operand, bool):
            return Traced(self, self.graph.constant(_public(int(operand))))
        return operand

    def apply(
        self, op: str, *operands: Value, detail: Any = None, type: str | None = None
    ) -> Value:
        self._operations += 1
        if self.is_users and self._operations > MOST_OPERATIONS:
            raise ValueError(f"a formula may have at most {MOST_OPERATIONS:,} operations")
        frame = sys._getframe()
        while frame.f_back and (frame.f_globals is globals() or frame.f_code is select.__code__):
            frame = frame.f_back
        self._frames[frame] = None
        self._read_names(frame)
        return self.graph.apply(op, *operands, detail=detail, type=type)

    def value_of(self, operand: object, kind: "type[_Secret]") -> Value:
        if not isinstance(operand, kind) or operand.recording is not self:
            raise TypeError(f"expected {kind.described} of this formula, not {_described(operand)}")
        return operand.value

    def _read_names(self, frame: FrameType) -> None:
        for name, held in frame.f_locals.items():
            if isinstance(held, _Secret):
                self.names.setdefault(held.value, name)


def _described(operand: object) -> str:
    return operand.described if isinstance(operand, _Secret) else type(operand).__name__


class _Secret:
    """Python cannot look at it, so no branch or index of the C can depend on it."""

    described = "an element or a mask"

    def __init__(self, recording: Recording, value: Value) -> None:
        self.recording, self.value = recording, value

    def __bool__(self) -> NoReturn:
        raise TypeError(f"a formula must not branch on {self.described}; use select")

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError(f"a formula must not compare {self.described}; use is_zero")

    __lt__ = __le__ = __gt__ = __ge__ = __eq__

    def __index__(self) -> NoReturn:
        raise TypeError(f"a formula must not index or count by {self.described}; use select")


class TracedMask(_Secret):
    described = "a mask"

    def _then(self, op: str, *others: "TracedMask") -> "TracedMask":
        operands = (self.recording.value_of(mask, TracedMask) for mask in (self, *others))
        return TracedMask(self.recording, self.recording.apply(op, *operands))

    def __and__(self, other: "TracedMask") -> "TracedMask":
        return self._then("mask_both", other)

    def __or__(self, other: "TracedMask") -> "TracedMask":
        return ~(~self & ~other)

    def __xor__(self, other: "TracedMask") -> "TracedMask":
        return self._then("mask_differ", other)

    def __invert__(self) -> "TracedMask":
        node = self.recording.graph.nodes[self.value]
        if node.op == "mask_not":
            return TracedMask(self.recording, node.operands[0])
        return self._then("mask_not")

    def select(self, if_set: "Traced | int", otherwise: "Traced | int") -> "Traced":
        recording = self.recording
        first = Traced(recording, recording.value_of(recording.lifted(if_set), Traced))
        second, type = first.alike(otherwise)
        if first.value == second:
            return first
        return Traced(
            recording, recording.apply("select", self.value, first.value, second, type=type)
        )


class Traced(_Secret):
    described = "an element"

    @property
    def type(self) -> str:
        return self.recording.graph.nodes[self.value].type

    def alike(self, other: "Traced | int") -> tuple[Value, str]:
        """A second operand, and the type of a result. Only F_p is a part of its extension."""
        if isinstance(other, int | Integral):
            other = self.constant(int(other))
        value = self.recording.value_of(other, Traced)
        if other.type == self.type:
            return value, self.type
        if self.recording.is_binary:
            raise TypeError("a tower's halves must be joined before they meet its elements")
        return value, ELEMENT

    def _then(self, op: str, detail: int | None = None, type: str | None = None) -> "Traced":
        return Traced(
            self.recording, self.recording.apply(op, self.value, detail=detail, type=type)
        )

    def _with(self, op: str, other: "Traced | int", type: str | None = None) -> "Traced":
        value, own = self.alike(other)
        type = own if type is None else type
        return Traced(self.recording, self.recording.apply(op, self.value, value, type=type))

    def _test(self, op: str, detail: int | None = None) -> TracedMask:
        return TracedMask(self.recording, self._then(op, detail, MASK).value)

    def _needs(self, is_met: bool, operation: str, where: str) -> None:
        if not is_met:
            raise TypeError(f"{operation} is only for elements of {where}")

    def constant(self, value: int) -> "Traced":
        return Traced(self.recording, self.recording.graph.constant(_public(value), self.type))

    def __add__(self, other: "Traced | int") -> "Traced":
        return self._with("add", other)

    def __sub__(self, other: "Traced | int") -> "Traced":
        return self._with("add" if self.recording.is_binary else "sub", other)

    def __xor__(self, other: "Traced | int") -> "Traced":
        self._needs(self.recording.is_binary, "^", "a binary field")
        if self.recording.is_users:
            raise TypeError("^ is no power in Python: write ** for that, and + for a sum")
        return self + other

    def __mul__(self, other: "Traced | int") -> "Traced":
        other = int(other) if isinstance(other, Integral) else other
        if not isinstance(other, int) or _public(other) < 2:
            return self._with("mul", other)
        self._needs(self.type == ELEMENT or not self.recording.is_tower, "a factor", "the tower")
        return self._then("scale", other, ELEMENT)

    __radd__, __rxor__, __rmul__ = __add__, __xor__, __mul__
    __array_ufunc__ = None  # so that numpy's integers leave their sums to those

    def __rsub__(self, other: int) -> "Traced":
        return self.constant(other) - self

    def __neg__(self) -> "Traced":
        return 0 - self

    def __truediv__(self, other: "Traced | int") -> "Traced":
        return self * Traced(self.recording, self.alike(other)[0]).inverse()

    def __rtruediv__(self, other: int) -> "Traced":
        return self.inverse() * other

    def __pow__(self, exponent: int) -> "Traced":
        if not isinstance(exponent, Integral):
            raise TypeError(f"an exponent must be an integer, not {_described(exponent)}")
        if not (whole := int(exponent)):
            return self.constant(1)
        base, group = self if whole > 0 else self.inverse(), 2**self._binary_field.degree - 1
        power, squarings = base, 0
        for bit in f"{(abs(whole) - 1) % group + 1:b}"[1:]:
            squarings += 1
            if bit == "1":
                power, squarings = power.square(squarings) * base, 0
        return power.square(squarings)

    def inverse(self) -> "Traced":
        """With 1/0 = 0. No back end lowers it: a formula is cut there, to share the inversion."""
        field, known = self._binary_field, self.recording.graph.known(self.value)
        if known is None or known != field.reduce(known):  # which is refused later
            return self._then("inverse")
        return self.constant(field.inv(known))

    @property
    def _binary_field(self) -> Field:
        field = self.recording.field
        self._needs(isinstance(field, Field) and self.type == ELEMENT, "that", "a binary field")
        return cast(Field, field)

    def select(self, if_set: object, otherwise: object) -> NoReturn:
        raise TypeError("select needs a mask first, such as a.is_zero(), and not an element")

    def square(self, times: int = 1) -> "Traced":
        return self._then("square", _public(times)) if times else self

    def is_zero(self) -> TracedMask:
        return self._test("is_zero")

    def sqrt(self) -> "Traced":
        self._needs(self.recording.is_binary, "sqrt", "a binary field")
        return self._then("sqrt")

    def half_trace(self) -> "Traced":
        self._needs(self.recording.is_binary and not self._is_in_tower, "half_trace", "GF(2^m)")
        degree = cast(Field, self.recording.field).base.degree
        self._needs(degree % 2 == 1, "half_trace", "a field of odd degree")
        return self._then("half_trace")

    def parity(self, bits: int) -> TracedMask:
        self._needs(self.recording.is_binary, "parity", "a binary field")
        return self._test("parity", _public(bits))

    def conjugate(self) -> "Traced":
        self._needs(self._is_in_tower or not self.recording.is_binary, "conjugate", "an extension")
        return self._then("conjugate")

    def norm(self) -> "Traced":
        self._needs(not self.recording.is_binary, "norm", "F_{p^2}")
        return self._then("norm", type=BASE)

    def halves(self) -> tuple["Traced", "Traced"]:
        self._needs(self._is_in_tower, "halves", "a tower")
        return self._then("half", 0, BASE), self._then("half", 1, BASE)

    def join(self, c1: "Traced") -> "Traced":
        self._needs(self.recording.is_tower and self.type == BASE, "join", "a tower's base field")
        return self._with("join", c1, ELEMENT)

    @property
    def _is_in_tower(self) -> bool:
        return self.recording.is_tower and self.type == ELEMENT


def _public(number: int) -> int:
    if number < 0:
        raise TypeError(f"a formula's constants and counts cannot be negative, as {number} is")
    return number
