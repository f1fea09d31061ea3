"""A field's operations, as programs on words.

In the lazy form an element is any polynomial that fits its words. Products are then reduced by the
multiple z^k * f of the modulus f whose leading term starts a word, so no word has to be cut.
In a redundant field, its sparse multiple takes the place of f until an element is cut to size.
"""

from collections.abc import Sequence

from gentune.backends.clmul.layouts import Sum, Word, make_layout
from gentune.backends.clmul.product import add_products
from gentune.backends.clmul.recipe import Recipe, word_count
from gentune.backends.clmul.words import Computation
from gentune.backends.representation import Redundant
from gentune.isa import Isa
from gentune.reference import poly
from gentune.reference.field import Field


def _reciprocal(f: int, terms: int) -> int:
    """So many terms of the expansion of z^m / f, after its leading 1."""
    one = 1 << terms
    return poly.divide(one << poly.degree(f), f)[0] ^ one


class Arithmetic:
    """Builds one program, on the operands a, b, c and d."""

    def __init__(self, field: Field, isa: Isa, recipe: Recipe) -> None:
        self.field, self.recipe, self.size = field, recipe, word_count(field, isa.word_bits)
        self.width = isa.word_bits
        self.layout = make_layout(isa, self.size)
        self.top = self.width * self.size
        self.bits = self.top if recipe.form == "lazy" else field.degree  # of an operand
        self.ring = field.multiple if isinstance(field, Redundant) else field.modulus
        self.tail = self.ring << self.top - poly.degree(self.ring) ^ 1 << self.top
        # A constant word with more terms than this always goes to the multiplier.
        self.few_terms = self.width // 2 if isa.expands_products else 6

    def products(self, *pairs: str) -> Computation:
        total, load = Sum(self.layout), self.layout.load
        add_products(total, [(load(x), load(y)) for x, y in map(tuple, pairs)], self.recipe)
        return self._finish(total, 2 * self.bits - 1)

    def square(self) -> Computation:
        return self._finish(self._spread(self.layout.load("a")), 2 * self.bits - 1, is_square=True)

    def _spread(self, words: Sequence[Word]) -> Sum:
        layout, total = self.layout, Sum(self.layout)
        for i, word in reversed(list(enumerate(words))):
            if self.recipe.squaring == "shuffles":
                layout.add_spread(total, 2 * i, word)
            else:
                total.add_wide(2 * i, layout.multiply(word, word))
        return total

    def scale(self, constant: int) -> Computation:
        total = Sum(self.layout)
        self._add_multiple(total, 0, self.layout.load("a"), constant, by_shifts=True)
        return self._finish(total, self.bits + poly.degree(constant))

    def sqrt_halves(self) -> Computation:
        """Two elements, `even` and then `odd`, such that a = even^2 + z * odd^2."""
        layout, results = self.layout, []
        for parity in (0, 1):
            halves = [
                Word(layout.graph.apply("even_bits", layout.shift(word, -parity).vector), word.half)
                for word in layout.load("a")
            ]
            total = Sum(layout)
            words = [layout.shift(half, i % 2 * self.width // 2) for i, half in enumerate(halves)]
            total.add_words(0, [*map(layout.add, words[::2], [*words[1::2], Word(0)])])
            results += layout.vectors(total.words(0, self.size))
        return Computation(layout.graph, results)

    def canonical(self) -> Computation:
        return self._computation(self._cut(self.layout.load("a"), self.top))

    def _computation(self, words: Sequence[Word]) -> Computation:
        """An operand's vector that changes its place is read before any result is stored."""
        graph = self.layout.graph
        results = [
            graph.apply("move", x)
            if (n := graph.nodes[x]).op == "input" and n.detail[1] != i
            else x
            for i, x in enumerate(self.layout.vectors(words))
        ]
        return Computation(graph, results)

    def _finish(self, total: Sum, bits: int, is_square: bool = False) -> Computation:
        return self._computation(self._reduced(total, bits, is_square))

    def _reduced(self, total: Sum, bits: int, is_square: bool) -> Sequence[Word]:
        possible = (2 ** (bits + bits % 2) - 1) // 3 if is_square else 2**bits - 1
        if self.layout.span == 1:
            for at in range(self.size, -(-bits // self.width)):
                (word,) = total.words(at, at + 1)
                self.layout.graph.within(word.vector, possible >> self.width * at)
        elif is_square:
            for vector in total.vectors.values():
                self.layout.graph.within(vector, self.layout.word_mask // 3)
        if self.recipe.reduction == "barrett":
            self._barrett(total, bits)
        else:
            self._fold(total, -(-bits // self.width))
        words = total.words(0, self.size)
        return words if self.recipe.form == "lazy" else self._cut(words, bits)

    def _fold(self, total: Sum, length: int) -> None:
        """Long division from the top, by as many words at a time as a vector holds."""
        step = self.layout.span if self.tail.bit_length() <= self.top - 2 * self.width else 1
        for turn, at in enumerate(reversed(range(self.size, length, step))):
            method = self.recipe.reduction
            by_shifts = method == "shifts" or (method == "mixed" and turn % 2 == 1)
            words = total.words(at, at + step)
            quotient = [
                self._quotient(x, self.width, self.ring, by_shifts) for x in words[: length - at]
            ]
            self._add_multiple(total, at - self.size, quotient, self.tail, by_shifts)

    def _barrett(self, total: Sum, bits: int) -> None:
        """The whole quotient at once, by two products with constants."""
        layout, high = self.layout, total.words(self.size, -(-bits // self.width))
        if not high:
            return
        estimate = Sum(layout)
        idle = self.width * len(high) + 1 - (bits - self.top)  # terms too low to reach the quotient
        reciprocal = _reciprocal(self.ring, self.width * len(high))
        self._add_product(estimate, high, reciprocal >> idle << idle)
        quotient = list(map(layout.add, high, estimate.words(len(high), 2 * len(high))))
        self._add_product(total, quotient, self.tail)

    def _add_product(self, total: Sum, words: Sequence[Word], constant: int) -> None:
        """By shifts if the constant is as sparse as a trinomial's, else like any other product."""
        if constant.bit_count() <= 2:
            self._add_multiple(total, 0, words, constant, by_shifts=True)
        else:
            add_products(total, [(words, self.layout.constant(constant))], self.recipe)

    def _cut(self, words: Sequence[Word], bits: int) -> Sequence[Word]:
        """The remainder by the modulus itself, of a polynomial that fits an element."""
        excess = min(bits, self.top) - self.field.degree
        if excess <= 0:
            return words
        over = self.layout.shift(words[-1], -(self.field.degree % self.width))
        total = Sum(self.layout)
        total.add_words(0, words)
        quotient = self._quotient(over, excess, self.field.modulus, by_shifts=True)
        self._add_multiple(total, 0, [quotient], self.field.modulus, by_shifts=True)
        return total.words(0, self.size)

    def _quotient(self, word: Word, bits: int, f: int, by_shifts: bool) -> Word:
        """The quotient of word * z^m by f. It is the word itself unless f has terms near z^m."""
        layout = self.layout
        idle = self.width + 1 - bits
        reciprocal = _reciprocal(f, self.width) >> idle << idle
        if by_shifts and reciprocal.bit_count() <= self.few_terms:
            quotient = word
            for power in poly.exponents(reciprocal):
                quotient = layout.add(quotient, layout.shift(word, power - self.width))
            return quotient
        estimate = Sum(layout)
        self._add_multiple(estimate, 0, [word], reciprocal, by_shifts=False)
        return layout.add(word, *estimate.words(1, 2))

    def _add_multiple(
        self, total: Sum, at: int, words: Sequence[Word], constant: int, by_shifts: bool
    ) -> None:
        for i, factor in enumerate(self.layout.constant(constant)):
            terms = constant >> self.width * i & self.layout.word_mask
            if terms == 1 or (by_shifts and terms.bit_count() <= self.few_terms):
                for power in poly.exponents(terms):
                    total.add_words(at + i, words, power)
            else:
                for j, word in enumerate(words):
                    total.add_wide(at + i + j, self.layout.multiply(word, factor))
