"""Straight-line code on vectors of words, which never computes the same thing twice."""

from collections.abc import Sequence
from typing import NamedTuple

Value = int  # a node's place in its graph
ZERO = 0
WORD_MASK = 2**64 - 1


class Node(NamedTuple):
    op: str  # of the instruction set; or "splat", or "load" and the name of an operand
    operands: tuple[Value, ...] = ()
    number: int | None = None  # a distance to shift, a constant, or the index of a load

    @property
    def multiplies(self) -> bool:
        return self.op.startswith("product")


class Graph:
    def __init__(self) -> None:
        self.nodes = [Node("zero")]
        self._places = {self.nodes[ZERO]: ZERO}
        self._possible = {ZERO: 0}  # the bits of a word that can be set, where that is known

    def possible(self, value: Value) -> int:
        return self._possible.get(value, WORD_MASK)

    def within(self, value: Value, bits: int) -> Value:
        """Note that no other bits are set, so that shifts which lose them all can go."""
        self._possible[value] = self.possible(value) & bits
        return value if self._possible[value] else ZERO

    def apply(self, op: str, *operands: Value, number: int | None = None) -> Value:
        if operands and not any(operands):
            return ZERO  # every operation here is linear or bilinear
        node = Node(op, operands, number)
        place = self._places.setdefault(node, len(self.nodes))
        if place == len(self.nodes):
            self.nodes.append(node)
            if op in ("straddle", "swap_words", "low", "high") and len(operands) <= 2:
                self._possible[place] = self.possible(operands[0]) | self.possible(operands[-1])
        return place

    def splat(self, word: int) -> Value:
        return self.apply("splat", number=word) if word else ZERO

    def constant(self, value: Value) -> int | None:
        node = self.nodes[value]
        return node.number if node.op == "splat" else None

    def xor(self, x: Value, y: Value) -> Value:
        if not x or not y or x == y:
            return x ^ y
        if (left := self.constant(x)) and (right := self.constant(y)):
            return self.splat(left ^ right)
        total = self.apply("xor", min(x, y), max(x, y))
        return self.within(total, self.possible(x) | self.possible(y))

    def shift(self, x: Value, left: int) -> Value:
        """Each word on its own; to the right if the distance is negative."""
        if not left:
            return x
        bits = self.possible(x) << left if left > 0 else self.possible(x) >> -left
        op = "shift_left" if left > 0 else "shift_right"
        return self.within(self.apply(op, x, number=abs(left)), bits)


class Program(NamedTuple):
    nodes: Sequence[Node]
    results: Sequence[Value]

    def live(self) -> list[Value]:
        """The values that the results need, in the order of their making."""
        needed = set(self.results)
        for value in range(len(self.nodes) - 1, -1, -1):
            if value in needed:
                needed.update(self.nodes[value].operands)
        return sorted(needed)


def to_words(value: int, count: int) -> list[int]:
    return [value >> 64 * i & WORD_MASK for i in range(count)]
