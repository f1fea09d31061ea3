"""Writes arithmetic modulo p on words, knowing the least and the greatest value of each.

runtime/field/prime/ has the C primitives. They all wrap, so only a value that is read must fit.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from gentune.backends.prime.function import Function
from gentune.backends.prime.recipe import Recipe
from gentune.ir import graph
from gentune.ir.program import Value

WORD = 2**64


class Bounded(NamedTuple):
    """A word or a double word, and its bounds as an integer."""

    value: Value
    low: int
    high: int

    @property
    def size(self) -> int:
        return max(-self.low, self.high)

    def within(self, low: int, high: int) -> bool:
        return low <= self.low and self.high <= high


ZERO = Bounded(graph.ZERO, 0, 0)
Factors = tuple[Bounded, Bounded]


def product_bounds(a: Bounded, b: Bounded) -> tuple[int, int]:
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return min(corners), max(corners)


class Words(ABC):
    """The words of one C function."""

    word_range: ClassVar[tuple[int, int]]
    multiplier: ClassVar[str]

    def __init__(self, prime: int, recipe: Recipe) -> None:
        self.p, self.recipe, self.reduction = prime, recipe, recipe.reduction
        self.radix = WORD % prime if self.reduction.startswith("montgomery") else 1
        self.function = Function()
        self._tighter: dict[Bounded, Bounded] = {}

    def literal(self, number: int) -> Bounded:
        return Bounded(self.function.constant(number % WORD), number, number)

    def read(self, name: str, low: int, high: int) -> Bounded:
        return Bounded(self.function.read(name), low, high)

    def word(self, op: str, operands: Sequence[Bounded], low: int, high: int) -> Bounded:
        assert self.fits(low, high), op
        return Bounded(self.function.apply(op, *(x.value for x in operands), type=""), low, high)

    def wide(self, op: str, operands: Sequence[Value], low: int, high: int) -> Bounded:
        assert self.fits(low // WORD, high // WORD), op
        return Bounded(self.function.apply(op, *operands, type="wide"), low, high)

    def fits(self, low: int, high: int) -> bool:
        return self.word_range[0] <= low and high <= self.word_range[1]

    def product(self, a: Bounded, b: Bounded) -> Bounded:
        if ZERO in (a, b):
            return ZERO
        return self.wide(self.multiplier, (a.value, b.value), *product_bounds(a, b))

    def crossed(self, a: Factors, b: Factors) -> Bounded:
        """a0 b1 + a1 b0."""
        return self.wide_add(self.product(a[0], b[1]), self.product(a[1], b[0]))

    def _exact_karatsuba(self, a: Factors, b: Factors) -> Bounded:
        """The same integer from one more product, given that a0 + a1 and b0 + b1 fit a word."""
        apply = self.function.apply
        first, second = map(self.product, a, b)
        sums = (apply("add", x.value, y.value) for x, y in (a, b))
        whole = apply(self.multiplier, *sums, type="wide")
        ends = apply("wide_add", first.value, second.value)
        return self.wide("wide_sub", (whole, ends), *self.crossed(a, b)[1:])

    def wide_add(self, a: Bounded, b: Bounded, sign: int = 1) -> Bounded:
        if b == ZERO or (a == ZERO and sign > 0):
            return a if b == ZERO else b
        op = "wide_add" if sign > 0 else "wide_sub"
        first = (
            self.function.apply("wide_of", a.value, a.value, type="wide") if a == ZERO else a.value
        )
        low, high = sum_bounds(a, b, sign)
        if self.can_reduce(low, high):
            return self.wide(op, (first, b.value), low, high)
        assert all(value.within(0, self.p * WORD - 1) for value in (a, b))
        return self.wide(f"{op}_mod", (first, b.value), 0, self.p * WORD - 1)

    def best(self, a: Bounded) -> Bounded:
        """The value in the tightest form that has been computed."""
        return self._tighter.get(a, a)

    def tighten(self, a: Bounded) -> Bounded:
        """The value within the bounds of an element in memory."""
        if a.within(*self.stored):
            return a
        self._tighter[a] = self._tightened(a)
        return self._tighter[a]

    def tighten_largest(self, values: Sequence[Bounded]) -> None:
        loose = [a for a in map(self.best, values) if a.size > self.stored[1]]
        self.tighten(max(loose, key=lambda a: a.size))

    def reduce(self, total: Bounded) -> Bounded:
        """A double word as a word, divided by the radix."""
        assert self.can_reduce(total.low, total.high)
        return self._reduced(total) if total.size else ZERO

    @property
    @abstractmethod
    def stored(self) -> tuple[int, int]:
        """The bounds of a word in memory."""

    @abstractmethod
    def constant(self, residue: int) -> Bounded: ...

    @abstractmethod
    def add(self, a: Bounded, b: Bounded, sign: int = 1) -> Bounded:
        """a + sign * b."""

    @abstractmethod
    def can_reduce(self, low: int, high: int) -> bool:
        """Whether a double word may have these bounds."""

    @abstractmethod
    def karatsuba(self, a: Factors, b: Factors) -> Bounded:
        """Like `crossed`, for those who need a0 b0 and a1 b1 anyway."""

    @abstractmethod
    def difference_of_squares(self, a: Bounded, b: Bounded) -> Bounded: ...

    @abstractmethod
    def make_room(self, products: Sequence[Factors]) -> None:
        """Tightens factors until any sum or difference of the products can be reduced."""

    @abstractmethod
    def canonical(self, a: Bounded) -> Bounded:
        """The value in [0, p)."""

    @abstractmethod
    def _tightened(self, a: Bounded) -> Bounded: ...

    @abstractmethod
    def _reduced(self, total: Bounded) -> Bounded: ...


def sum_bounds(a: Bounded, b: Bounded, sign: int) -> tuple[int, int]:
    return (a.low + b.low, a.high + b.high) if sign > 0 else (a.low - b.high, a.high - b.low)


# For each reduction, the bounds of a word in memory, in hundredths of p. They are a little wider
# than it mostly leaves, so that few results need folding.
_STORED = {"mersenne": (-102, 102), "montgomery": (-75, 75), "montgomery-friendly": (-2, 102)}
_LAZY_MARGIN = 28  # with which a product of large factors needs none either


class SignedWords(Words):
    """For a Mersenne prime with bits to spare: sums and differences are plain ones."""

    word_range = -WORD // 2, WORD // 2 - 1
    multiplier = "signed_product"

    @property
    def stored(self) -> tuple[int, int]:
        low, high = _STORED[self.reduction]
        margin = _LAZY_MARGIN if self.recipe.lazy == "results" else 0
        return (low - margin) * self.p // 100, (high + margin) * self.p // 100

    def constant(self, residue: int) -> Bounded:
        return self.literal((residue + self.p // 2) % self.p - self.p // 2)

    def add(self, a: Bounded, b: Bounded, sign: int = 1) -> Bounded:
        while not self.fits(*sum_bounds(self.best(a), self.best(b), sign)):
            self.tighten_largest([a, b])
        a, b = self.best(a), self.best(b)
        if not b.size or (not a.size and sign > 0):
            return b if b.size else a
        return self.word("add" if sign > 0 else "sub", (a, b), *sum_bounds(a, b, sign))

    def can_reduce(self, low: int, high: int) -> bool:
        return self.fits(low // WORD - self.p, high // WORD + self.p)

    def karatsuba(self, a: Factors, b: Factors) -> Bounded:
        sums_fit = all(self.fits(*sum_bounds(*pair, 1)) for pair in (a, b))
        return self._exact_karatsuba(a, b) if sums_fit else self.crossed(a, b)

    def difference_of_squares(self, a: Bounded, b: Bounded) -> Bounded:
        if not all(self.fits(*sum_bounds(a, b, sign)) for sign in (1, -1)):
            self.tighten_largest([a, b])
            return self.difference_of_squares(self.best(a), self.best(b))
        factors = [self.function.apply(op, a.value, b.value) for op in ("add", "sub")]
        return self.wide(self.multiplier, factors, -(b.size**2), a.size**2)

    def make_room(self, products: Sequence[Factors]) -> None:
        while True:
            most = sum(self.best(a).size * self.best(b).size for a, b in products)
            if self.can_reduce(-most, most):
                return
            self.tighten_largest([factor for pair in products for factor in pair])

    def canonical(self, a: Bounded) -> Bounded:
        a = self.tighten(self.best(a))
        twice = self.literal(2 * self.p)
        positive = self.word("add", (a, twice), *sum_bounds(a, twice, 1))
        folded = self.word("fold", [positive], 0, self.p + positive.high // self.p)
        return self.word("below_p", [folded], 0, self.p - 1)

    def _tightened(self, a: Bounded) -> Bounded:
        carries = a.size // self.p + 2
        if self.reduction != "montgomery":
            return self.word("signed_fold", [a], -carries, self.p + carries)
        return self.word("centre", [a], -self.p // 2 - carries, self.p // 2 + carries)

    def _reduced(self, total: Bounded) -> Bounded:
        p, low, high = self.p, total.low // WORD, total.high // WORD
        if self.reduction == "montgomery":
            term = p // 2 + 1
            return self.word("signed_montgomery", [total], low - term, high + term)
        if self.reduction == "montgomery-friendly":
            return self.word("signed_friendly", [total], low, high + p + 1)
        carries = total.size // p**2 + WORD // p + 1
        return self.word("mersenne", [total], -p - carries, p + carries)


class UnsignedWords(Words):
    """For a prime that fills its word. Words stay below 2p, and double words below p * 2^64."""

    word_range = 0, WORD - 1
    multiplier = "product"

    @property
    def stored(self) -> tuple[int, int]:
        return 0, self.p - 1

    def constant(self, residue: int) -> Bounded:
        return self.literal(residue % self.p)

    def add(self, a: Bounded, b: Bounded, sign: int = 1) -> Bounded:
        if not b.size or (not a.size and sign > 0):
            return b if b.size else a
        a, b = self.canonical(a), self.canonical(b)
        if sign > 0 and self.fits(*sum_bounds(a, b, sign)):
            return self.word("add", (a, b), *sum_bounds(a, b, sign))
        return self.word("add_mod" if sign > 0 else "sub_mod", (a, b), *self.stored)

    def can_reduce(self, low: int, high: int) -> bool:
        return low >= 0 and high < self.p * WORD

    def karatsuba(self, a: Factors, b: Factors) -> Bounded:
        most = a[0].high * b[1].high + a[1].high * b[0].high
        if self.can_reduce(0, most) and all(self.fits(*sum_bounds(*pair, 1)) for pair in (a, b)):
            return self._exact_karatsuba(a, b)
        whole = self._roomy_product(self.add(*a), self.add(*b))
        first, second = map(self.product, a, b)
        return self.wide_add(whole, self.wide_add(first, second), -1)

    def difference_of_squares(self, a: Bounded, b: Bounded) -> Bounded:
        return self._roomy_product(self.add(a, b), self.add(a, b, -1))

    def _roomy_product(self, a: Bounded, b: Bounded) -> Bounded:
        self.make_room([(a, b)])
        return self.product(self.best(a), self.best(b))

    def make_room(self, products: Sequence[Factors]) -> None:
        for a, b in products:
            while self.best(a).size * self.best(b).size >= self.p * WORD:
                self.tighten_largest([a, b])

    def canonical(self, a: Bounded) -> Bounded:
        return self.tighten(a)

    def _tightened(self, a: Bounded) -> Bounded:
        assert a.high < 2 * self.p
        return self.word("below_p", [a], *self.stored)

    def _reduced(self, total: Bounded) -> Bounded:
        if self.reduction == "montgomery-friendly":
            rest = self.word("friendly", [self.word("low", [total], *self.word_range)], 0, self.p)
            return self.word(
                "add_mod", (self.word("high", [total], *self.stored), rest), *self.stored
            )
        return self.word(self.reduction.replace("-", "_"), [total], *self.stored)
