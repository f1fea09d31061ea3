"""Writes arithmetic modulo p on words, knowing the least and the greatest value of each.

runtime/prime.h has the C primitives. They all wrap, so only a value that is read must fit.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

WORD = 2**64
_NAME = re.compile(r"\bx_\d+")


class Value(NamedTuple):
    """A word or a double word: its C expression, and its bounds as an integer."""

    text: str
    low: int
    high: int

    @property
    def size(self) -> int:
        return max(-self.low, self.high)

    def within(self, low: int, high: int) -> bool:
        return low <= self.low and self.high <= high


ZERO = Value("0", 0, 0)
Factors = tuple[Value, Value]


def literal(value: int) -> Value:
    return Value(f"(k_word){value % WORD:#x}U", value, value) if value else ZERO


def product_bounds(a: Value, b: Value) -> tuple[int, int]:
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return min(corners), max(corners)


class Words(ABC):
    """The statements of one C function."""

    word_range: ClassVar[tuple[int, int]]
    multiplier: ClassVar[str]

    def __init__(self, prime: int, reduction: str) -> None:
        self.p, self.reduction = prime, reduction
        self.radix = WORD % prime if reduction.startswith("montgomery") else 1
        self._lets: dict[str, tuple[str, str]] = {}  # an expression -> its type and its name
        self._tighter: dict[Value, Value] = {}

    def word(self, expression: str, low: int, high: int) -> Value:
        value = Value(self.let("k_word", expression), low, high)
        assert value.within(*self.word_range), expression
        return value

    def wide(self, expression: str, low: int, high: int) -> Value:
        value = Value(self.let("k_wide", expression), low, high)
        assert value.within(self.word_range[0] * WORD, (self.word_range[1] + 1) * WORD - 1)
        return value

    def let(self, kind: str, expression: str) -> str:
        return self._lets.setdefault(expression, (kind, f"x_{len(self._lets)}"))[1]

    def ending_with(self, last: Sequence[str]) -> list[str]:
        """Those statements, after all the others that they need."""
        statements, needed = list(reversed(last)), set(_NAME.findall(" ".join(last)))
        for expression, (kind, name) in reversed(self._lets.items()):
            if name in needed:
                statements.append(f"const {kind} {name} = {expression};")
                needed.update(_NAME.findall(expression))
        return statements[::-1]

    def fits(self, low: int, high: int) -> bool:
        return self.word_range[0] <= low and high <= self.word_range[1]

    def product(self, a: Value, b: Value) -> Value:
        if ZERO in (a, b):
            return ZERO
        return self.wide(f"{self.multiplier}({a.text}, {b.text})", *product_bounds(a, b))

    def crossed(self, a: Factors, b: Factors) -> Value:
        """a0 b1 + a1 b0."""
        return self.wide_add(self.product(a[0], b[1]), self.product(a[1], b[0]))

    def _exact_karatsuba(self, a: Factors, b: Factors) -> Value:
        """The same integer from one more product, given that a0 + a1 and b0 + b1 fit a word."""
        whole = f"{self.multiplier}({a[0].text} + {a[1].text}, {b[0].text} + {b[1].text})"
        first, second = map(self.product, a, b)
        text = f"k_wide_sub({whole}, k_wide_add({first.text}, {second.text}))"
        return self.wide(text, *self.crossed(a, b)[1:])

    def wide_add(self, a: Value, b: Value, sign: int = 1) -> Value:
        if b == ZERO or (a == ZERO and sign > 0):
            return a if b == ZERO else b
        name = "k_wide_add" if sign > 0 else "k_wide_sub"
        first = "k_wide_of(0, 0)" if a == ZERO else a.text
        low, high = sum_bounds(a, b, sign)
        if self.can_reduce(low, high):
            return self.wide(f"{name}({first}, {b.text})", low, high)
        assert all(value.within(0, self.p * WORD - 1) for value in (a, b))
        return self.wide(f"{name}_mod({first}, {b.text})", 0, self.p * WORD - 1)

    def best(self, a: Value) -> Value:
        """The value in the tightest form that has been computed."""
        return self._tighter.get(a, a)

    def tighten(self, a: Value) -> Value:
        """The value within the bounds of an element in memory."""
        if a.within(*self.stored):
            return a
        self._tighter[a] = self._tightened(a)
        return self._tighter[a]

    def tighten_largest(self, values: Sequence[Value]) -> None:
        loose = [a for a in map(self.best, values) if a.size > self.stored[1]]
        self.tighten(max(loose, key=lambda a: a.size))

    def reduce(self, total: Value) -> Value:
        """A double word as a word, divided by the radix."""
        assert self.can_reduce(total.low, total.high)
        return self._reduced(total) if total.size else ZERO

    @property
    @abstractmethod
    def stored(self) -> tuple[int, int]:
        """The bounds of a word in memory."""

    @abstractmethod
    def constant(self, residue: int) -> Value: ...

    @abstractmethod
    def add(self, a: Value, b: Value, sign: int = 1) -> Value:
        """a + sign * b."""

    @abstractmethod
    def can_reduce(self, low: int, high: int) -> bool:
        """Whether a double word may have these bounds."""

    @abstractmethod
    def karatsuba(self, a: Factors, b: Factors) -> Value:
        """Like `crossed`, for those who need a0 b0 and a1 b1 anyway."""

    @abstractmethod
    def difference_of_squares(self, a: Value, b: Value) -> Value: ...

    @abstractmethod
    def make_room(self, products: Sequence[Factors]) -> None:
        """Tightens factors until any sum or difference of the products can be reduced."""

    @abstractmethod
    def canonical(self, a: Value) -> Value:
        """The value in [0, p)."""

    @abstractmethod
    def _tightened(self, a: Value) -> Value: ...

    @abstractmethod
    def _reduced(self, total: Value) -> Value: ...


def sum_bounds(a: Value, b: Value, sign: int) -> tuple[int, int]:
    return (a.low + b.low, a.high + b.high) if sign > 0 else (a.low - b.high, a.high - b.low)


# For each reduction, the bounds of a word in memory, in hundredths of p. They are a little wider
# than it mostly leaves, so that few results need folding.
_STORED = {"mersenne": (-102, 102), "montgomery": (-75, 75), "montgomery-friendly": (-2, 102)}


class SignedWords(Words):
    """For a Mersenne prime with bits to spare: sums and differences are plain ones."""

    word_range = -WORD // 2, WORD // 2 - 1
    multiplier = "k_signed_product"

    @property
    def stored(self) -> tuple[int, int]:
        low, high = _STORED[self.reduction]
        return low * self.p // 100, high * self.p // 100

    def constant(self, residue: int) -> Value:
        return literal((residue + self.p // 2) % self.p - self.p // 2)

    def add(self, a: Value, b: Value, sign: int = 1) -> Value:
        while not self.fits(*sum_bounds(self.best(a), self.best(b), sign)):
            self.tighten_largest([a, b])
        a, b = self.best(a), self.best(b)
        if not b.size or (not a.size and sign > 0):
            return b if b.size else a
        return self.word(f"{a.text} {'+' if sign > 0 else '-'} {b.text}", *sum_bounds(a, b, sign))

    def can_reduce(self, low: int, high: int) -> bool:
        return self.fits(low // WORD - self.p, high // WORD + self.p)

    def karatsuba(self, a: Factors, b: Factors) -> Value:
        sums_fit = all(self.fits(*sum_bounds(*pair, 1)) for pair in (a, b))
        return self._exact_karatsuba(a, b) if sums_fit else self.crossed(a, b)

    def difference_of_squares(self, a: Value, b: Value) -> Value:
        if not all(self.fits(*sum_bounds(a, b, sign)) for sign in (1, -1)):
            self.tighten_largest([a, b])
            return self.difference_of_squares(self.best(a), self.best(b))
        text = f"{self.multiplier}({a.text} + {b.text}, {a.text} - {b.text})"
        return self.wide(text, -(b.size**2), a.size**2)

    def make_room(self, products: Sequence[Factors]) -> None:
        while True:
            most = sum(self.best(a).size * self.best(b).size for a, b in products)
            if self.can_reduce(-most, most):
                return
            self.tighten_largest([factor for pair in products for factor in pair])

    def canonical(self, a: Value) -> Value:
        a = self.tighten(self.best(a))
        positive = self.word(f"{a.text} + 2 * K_P", a.low + 2 * self.p, a.high + 2 * self.p)
        return self.word(f"k_below_p(k_fold({positive.text}))", 0, self.p - 1)

    def _tightened(self, a: Value) -> Value:
        carries = a.size // self.p + 2
        if self.reduction != "montgomery":
            return self.word(f"k_signed_fold({a.text})", -carries, self.p + carries)
        return self.word(f"k_centre({a.text})", -self.p // 2 - carries, self.p // 2 + carries)

    def _reduced(self, total: Value) -> Value:
        p, low, high = self.p, total.low // WORD, total.high // WORD
        if self.reduction == "montgomery":
            term = p // 2 + 1
            return self.word(f"k_signed_montgomery({total.text})", low - term, high + term)
        if self.reduction == "montgomery-friendly":
            return self.word(f"k_signed_friendly({total.text})", low, high + p + 1)
        carries = total.size // p**2 + WORD // p + 1
        return self.word(f"k_mersenne({total.text})", -p - carries, p + carries)


class UnsignedWords(Words):
    """For a prime that fills its word. Words stay below 2p, and double words below p * 2^64."""

    word_range = 0, WORD - 1
    multiplier = "k_product"

    @property
    def stored(self) -> tuple[int, int]:
        return 0, self.p - 1

    def constant(self, residue: int) -> Value:
        return literal(residue % self.p)

    def add(self, a: Value, b: Value, sign: int = 1) -> Value:
        if not b.size or (not a.size and sign > 0):
            return b if b.size else a
        a, b = self.canonical(a), self.canonical(b)
        if sign > 0 and self.fits(*sum_bounds(a, b, sign)):
            return self.word(f"{a.text} + {b.text}", *sum_bounds(a, b, sign))
        name = "k_add_mod" if sign > 0 else "k_sub_mod"
        return self.word(f"{name}({a.text}, {b.text})", *self.stored)

    def can_reduce(self, low: int, high: int) -> bool:
        return low >= 0 and high < self.p * WORD

    def karatsuba(self, a: Factors, b: Factors) -> Value:
        most = a[0].high * b[1].high + a[1].high * b[0].high
        if self.can_reduce(0, most) and all(self.fits(*sum_bounds(*pair, 1)) for pair in (a, b)):
            return self._exact_karatsuba(a, b)
        whole = self._roomy_product(self.add(*a), self.add(*b))
        first, second = map(self.product, a, b)
        return self.wide_add(whole, self.wide_add(first, second), -1)

    def difference_of_squares(self, a: Value, b: Value) -> Value:
        return self._roomy_product(self.add(a, b), self.add(a, b, -1))

    def _roomy_product(self, a: Value, b: Value) -> Value:
        self.make_room([(a, b)])
        return self.product(self.best(a), self.best(b))

    def make_room(self, products: Sequence[Factors]) -> None:
        for a, b in products:
            while self.best(a).size * self.best(b).size >= self.p * WORD:
                self.tighten_largest([a, b])

    def canonical(self, a: Value) -> Value:
        return self.tighten(a)

    def _tightened(self, a: Value) -> Value:
        assert a.high < 2 * self.p
        return self.word(f"k_below_p({a.text})", *self.stored)

    def _reduced(self, total: Value) -> Value:
        if self.reduction == "montgomery-friendly":
            rest = self.word(f"k_friendly(k_low({total.text}))", 0, self.p)
            return self.word(f"k_add_mod(k_high({total.text}), {rest.text})", *self.stored)
        return self.word(f"k_{self.reduction.replace('-', '_')}({total.text})", *self.stored)
