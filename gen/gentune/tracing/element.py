"""The abstract elements and masks that formulas are written over."""

from typing import Protocol, Self, TypeVar, cast

T = TypeVar("T")


class Mask(Protocol):
    """A condition for each element."""

    def __and__(self, other: Self) -> Self: ...

    def __or__(self, other: Self) -> Self: ...

    def __xor__(self, other: Self) -> Self: ...

    def __invert__(self) -> Self: ...


class Element(Protocol):
    """An integer operand is a public constant of the field.

    An operation that a field lacks raises TypeError when the formula is traced.
    """

    def __add__(self, other: Self | int) -> Self: ...

    def __sub__(self, other: Self | int) -> Self: ...

    def __mul__(self, other: Self | int) -> Self: ...

    def square(self, times: int = 1) -> Self: ...

    def constant(self, value: int) -> Self:
        """An element of the same field as this one."""

    def is_zero(self) -> Mask: ...

    def sqrt(self) -> Self:
        """In a binary field."""

    def half_trace(self) -> Self:
        """In a binary field of odd degree, by a table."""

    def parity(self, bits: int) -> Mask:
        """In a binary field, whether an odd number of those coefficients are set."""

    def conjugate(self) -> Self:
        """In a tower or F_{p^2}, the Frobenius map over the base field."""

    def norm(self) -> Self:
        """In F_{p^2}, the product with the conjugate. It lies in F_p, where products cost less."""

    def halves(self) -> tuple[Self, Self]:
        """In a tower, c0 and c1 as elements of the base field. Those take no constant factor."""

    def join(self, c1: Self) -> Self:
        """The element of the tower that has this one as its c0."""


E = TypeVar("E", bound=Element)


def select(mask: Mask, if_set: T, otherwise: T) -> T:
    """One of two elements, without a branch in C."""
    if hasattr(mask, "select"):
        return cast(T, mask.select(if_set, otherwise))
    return if_set if mask else otherwise
