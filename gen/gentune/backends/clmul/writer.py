"""The bodies of a kernel's straight-line functions."""

from collections.abc import Callable
from functools import partial

from gentune.backends.clmul import isas
from gentune.backends.clmul.check import check
from gentune.backends.clmul.graph import Program
from gentune.backends.clmul.printer import function_body
from gentune.backends.clmul.recipe import Recipe, word_count
from gentune.backends.clmul.tower import arithmetic
from gentune.isa import Isa
from gentune.reference import poly
from gentune.reference.field import Field


class Writer:
    """Checks each program against the reference, then prints it."""

    def __init__(self, field: Field, isa: Isa, recipe: Recipe, double: bool = False) -> None:
        self.double = double  # whether to print for double vectors, one element in each half
        self.field, self.isa, self.recipe = field, isa, recipe
        self.fresh = partial(arithmetic, field, isa, recipe)
        self.top, self.bits = self.fresh().top, self.fresh().bits
        self.stored_words = word_count(field) + -word_count(field) % isas.span(isa)

    def _check(self, program: Program, bits: int, is_right: Callable[..., bool]) -> Program:
        """`is_right` takes the result's halves, then the operands as elements."""
        field, width = self.field, 64 * self.stored_words
        shifts = range(0, width * len(field.halves(0)), width)

        def judge(result: int, *operands: int) -> bool:
            halves = [[x >> shift & 2**width - 1 for shift in shifts] for x in (result, *operands)]
            return is_right(halves[0], *map(self._element, halves[1:]))

        return check(program, self.isa, sum(2**bits - 1 << shift for shift in shifts), judge)

    def _element(self, halves: list[int]) -> int:
        base = self.field.base
        return sum(base.reduce(x) << 8 * base.byte_length * i for i, x in enumerate(halves))

    def _body(self, program: Program, expected: Callable[..., int], twins: bool = False) -> str:
        def is_right(result: list[int], *operands: int) -> bool:
            return max(result) >> self.bits == 0 and self._element(result) == expected(*operands)

        self._check(program, self.bits, is_right)
        return function_body(program, self.recipe.order == "pinned", twins, self.double)

    def mul(self, twins: bool = False) -> str:
        return self._body(self.fresh().products("ab"), lambda a, b, *_: self.field.mul(a, b), twins)

    def mul_sum(self) -> str:
        mul = self.field.mul
        program = self.fresh().products("ab", "cd")
        return self._body(program, lambda a, b, c, d: mul(a, b) ^ mul(c, d))

    def square(self, twins: bool = False) -> str:
        return self._body(self.fresh().square(), lambda a, *_: self.field.square(a), twins)

    def scale(self, constant: int) -> str:
        return self._body(self.fresh().scale(constant), lambda a, *_: self.field.mul(a, constant))

    def canonical(self) -> str:
        program = self.fresh().canonical()
        self._check(program, self.top, lambda r, a, *_: tuple(r) == self.field.halves(a))
        return function_body(program)

    def sqrt_halves(self) -> str:
        program = self.fresh().sqrt_halves()
        width = len(program.results) * (64 if isas.holds_pairs(self.isa) else 32)

        def is_right(halves: int, a: int, *_: int) -> bool:
            return poly.square(halves % 2**width) ^ poly.square(halves >> width) << 1 == a

        return function_body(check(program, self.isa, 2**self.top - 1, is_right))
