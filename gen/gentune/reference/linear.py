"""Linear algebra over a field, and what the functions on rows must give, bytes in and bytes out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import xor

from gentune.reference.field import Field

Matrix = Sequence[Sequence[int]]


def dot(field: Field, a: Iterable[int], b: Iterable[int]) -> int:
    return reduce(xor, (field.mul(x, y) for x, y in zip(a, b, strict=True)), 0)


def horner(field: Field, state: int, h: int, items: Iterable[int]) -> int:
    return reduce(lambda total, x: field.mul(total ^ x, h), items, state)


def solve(field: Field, a: Matrix, b: Matrix) -> list[list[int]] | None:
    """None if a is singular."""
    rows = [[*map(field.reduce, (*left, *right))] for left, right in zip(a, b, strict=True)]
    for i in range(len(rows)):
        found = next((j for j in range(i, len(rows)) if rows[j][i]), None)
        if found is None:
            return None
        pivot = rows.pop(found)
        inverse = field.inv(pivot[i])
        pivot = [field.mul(x, inverse) for x in pivot]
        rows = [[x ^ field.mul(r[i], y) for x, y in zip(r, pivot, strict=True)] for r in rows]
        rows.insert(i, pivot)
    return [row[len(rows) :] for row in rows]


@dataclass(frozen=True)
class RowFunctions:
    """A matrix is its items back to back. `matmul` and `solve` take one column at a time."""

    field: Field

    def scale(self, x: bytes, c: bytes) -> bytes:
        return self.dot([x], [c])

    def axpy(self, y: bytes, x: bytes, c: bytes) -> bytes:
        return self.items([int.from_bytes(y) ^ int.from_bytes(self.scale(x, c))])

    def dot(self, a: Sequence[bytes], b: Sequence[bytes]) -> bytes:
        return self.items([dot(self.field, map(int.from_bytes, a), map(int.from_bytes, b))])

    def horner(self, state: Sequence[bytes], h: Sequence[bytes], x: Sequence[bytes]) -> bytes:
        start, factor, *rest = map(int.from_bytes, (state[0], h[0], *x))
        return self.items([horner(self.field, start, factor, rest)])

    def matmul(self, matrix: bytes, column: bytes) -> bytes:
        x = self._elements(column)
        return self.items(dot(self.field, row, x) for row in self._rows(matrix, len(x)))

    def solve(self, a: bytes, column: bytes) -> bytes | None:
        b = self._rows(column, 1)
        solved = solve(self.field, self._rows(a, len(b)), b)
        return None if solved is None else self.items(x for (x,) in solved)

    def items(self, elements: Iterable[int]) -> bytes:
        return b"".join(self.field.reduce(x).to_bytes(self.field.byte_length) for x in elements)

    def _elements(self, items: bytes) -> list[int]:
        width = self.field.byte_length
        return [int.from_bytes(items[i : i + width]) for i in range(0, len(items), width)]

    def _rows(self, items: bytes, columns: int) -> Matrix:
        elements = self._elements(items)
        return [elements[i : i + columns] for i in range(0, len(elements), columns)]
