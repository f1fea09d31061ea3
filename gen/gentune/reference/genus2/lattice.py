"""Splits scalars by division in Z[t] / (t^8 - t^6 + t^4 - t^2 + 1), where t stands for psi."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

DIMENSION = 8
_POWERS = range(DIMENSION)
_OTHER_ROOTS = (3, 7, 9, 11, 13, 17, 19)  # as powers of t, which has order 20

Vector = tuple[int, ...]


def _reduced(coefficients: Sequence[int]) -> Vector:
    rest = [*coefficients, *[0] * DIMENSION]
    while len(rest) > DIMENSION:
        top = rest.pop()
        for distance, sign in ((2, 1), (4, -1), (6, 1), (8, -1)):
            rest[-distance] += sign * top
    return tuple(rest)


def product(a: Vector, b: Vector) -> Vector:
    return _reduced(
        [sum(a[i] * b[n - i] for i in _POWERS if n - i in _POWERS) for n in range(2 * DIMENSION)]
    )


@dataclass(frozen=True)
class Lattice:
    """The multiples of an element that sends a group of divisors to zero."""

    vector: Vector

    @cached_property
    def cofactor(self) -> Vector:
        """The norm divided by the element: the product of its other conjugates."""
        spread = ([c for x in self.vector for c in (x, *[0] * (j - 1))] for j in _OTHER_ROOTS)
        return reduce(product, map(_reduced, spread))

    @property
    def norm(self) -> int:
        return product(self.vector, self.cofactor)[0]

    @property
    def rows(self) -> list[Vector]:
        """The matrix of multiplication by the element."""
        return list(zip(*(_reduced([*[0] * i, *self.vector]) for i in _POWERS), strict=True))

    @property
    def bits(self) -> int:
        """Of the longest mini-scalar. The margin admits quotients rounded wrongly near a tie."""
        widest = max(sum(map(abs, row)) for row in self.rows)
        return (widest // 2 + (widest >> 20)).bit_length()

    def split(self, k: int) -> Vector:
        """The mini-scalars: what is left of k by the nearest multiple of the element."""
        quotient = tuple((2 * k * b + self.norm) // (2 * self.norm) for b in self.cofactor)
        first, *others = product(self.vector, quotient)
        return k - first, *(-x for x in others)
