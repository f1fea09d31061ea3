"""The two ways to keep words in vectors, behind one set of operations on words."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gentune.backends.clmul.words import PRODUCT_WORDS, WordGraph
from gentune.ir.graph import ZERO
from gentune.ir.program import Place, Value
from gentune.isa import Isa


class Word(NamedTuple):
    vector: Value
    half: int = 0  # where in the vector it lies, if that holds a pair


Wide = tuple[Value, ...]  # the parts of a product of two words
NO_WORD = Word(ZERO)


class Sum:
    """A polynomial being added up: vectors and products, each by the word at which it starts."""

    def __init__(self, layout: "Layout") -> None:
        self.layout = layout
        self.vectors: dict[int, Value] = defaultdict(int)
        self.wides: dict[int, Wide] = defaultdict(lambda: layout.no_wide)

    def add_vector(self, at: int, vector: Value) -> None:
        self.vectors[at] = self.layout.graph.xor(self.vectors[at], vector)

    def add_wide(self, at: int, wide: Wide) -> None:
        if self.layout.span == 2:
            self.add_vector(at, *wide)
        else:
            self.wides[at] = self.layout.add_wides(self.wides[at], wide)

    def add_words(self, at: int, words: Sequence[Word], shift: int = 0) -> None:
        """Add the words times z^shift."""
        graph, span, width = self.layout.graph, self.layout.span, self.layout.word_bits
        at, shift = at + shift // width, shift % width
        for i, vector in enumerate(self.layout.vectors(words)):
            self.add_vector(at + i * span, graph.shift(vector, shift))
            self.add_vector(at + i * span + 1, graph.shift(vector, shift - width))

    def words(self, start: int, stop: int) -> list[Word]:
        return [self.layout.read(self, at) for at in range(start, stop)]


class Layout(ABC):
    span: int  # the words of one element in a vector
    no_wide: Wide

    def __init__(self, isa: Isa, size: int, graph: WordGraph) -> None:
        self.isa, self.size, self.graph = isa, size, graph
        self.word_bits, self.word_mask = isa.word_bits, graph.word_mask

    def load(self, name: str, skipped: int = 0) -> list[Word]:
        """The words of an operand's element, after so many others."""
        first = skipped * (self.size + -self.size % self.span)
        places = (divmod(first + i, self.span) for i in range(self.size))
        return [Word(self.graph.input(Place(name, i)), half) for i, half in places]

    def constant(self, value: int) -> list[Word]:
        shifts = range(0, value.bit_length(), self.word_bits)
        return [Word(self.graph.constant(value >> shift & self.word_mask)) for shift in shifts]

    def shift(self, word: Word, left: int) -> Word:
        return Word(self.graph.shift(word.vector, left), word.half)

    def add_wides(self, x: Wide, y: Wide) -> Wide:
        return tuple(map(self.graph.xor, x, y))

    def _nibble_squares(self, vector: Value) -> list[Value]:
        """Looked up within a register, so that no address depends on them."""
        graph, mask = self.graph, self.graph.constant(self.word_mask // 17)
        nibbles = (graph.apply("and", x, mask) for x in (vector, graph.shift(vector, -4)))
        return [graph.apply("square_nibbles", x) for x in nibbles]

    @abstractmethod
    def add(self, x: Word, y: Word) -> Word: ...

    @abstractmethod
    def multiply(self, x: Word, y: Word) -> Wide: ...

    @abstractmethod
    def add_spread(self, total: Sum, at: int, word: Word) -> None:
        """Add the word's square, without the multiplier."""

    @abstractmethod
    def vectors(self, words: Sequence[Word]) -> list[Value]:
        """The words as an element stores them."""

    @abstractmethod
    def read(self, total: Sum, at: int) -> Word: ...


class Lanes(Layout):
    """Vector j holds word j of each element, so only the products' words need shuffling."""

    span = 1
    no_wide = (ZERO, ZERO)

    def __init__(self, isa: Isa, size: int, graph: WordGraph) -> None:
        super().__init__(isa, size, graph)
        self._parts = ("product0", "product1") if "low" in isa.ops else PRODUCT_WORDS

    def add(self, x: Word, y: Word) -> Word:
        return Word(self.graph.xor(x.vector, y.vector))

    def multiply(self, x: Word, y: Word) -> Wide:
        if not x.vector or not y.vector:
            return self.no_wide
        return tuple(self.graph.apply(op, x.vector, y.vector) for op in self._parts)

    def unpack(self, wide: Wide, word: int) -> Value:
        """The product's low word, 0, or its high one."""
        return (
            self.graph.apply(("low", "high")[word], *wide) if "low" in self.isa.ops else wide[word]
        )

    def add_spread(self, total: Sum, at: int, word: Word) -> None:
        graph = self.graph
        if "zip0" in self.isa.ops:
            squares = self._nibble_squares(graph.apply("sort_halves", word.vector))
            halves = [graph.apply(op, *squares) for op in ("zip0", "zip1")]
        else:
            shifted = (graph.shift(word.vector, -by) for by in (0, self.word_bits // 2))
            halves = [graph.apply("spread", vector) for vector in shifted]
        for i, half in enumerate(halves):
            total.add_vector(at + i, half)

    def vectors(self, words: Sequence[Word]) -> list[Value]:
        return [word.vector for word in words]

    def read(self, total: Sum, at: int) -> Word:
        graph = self.graph
        low, high = self.unpack(total.wides[at], 0), self.unpack(total.wides[at - 1], 1)
        return Word(graph.xor(graph.xor(low, high), total.vectors[at]))


class Pairs(Layout):
    """Vector j holds words 2j and 2j + 1 of one element, so a product is a vector as it comes."""

    span = 2
    no_wide = (ZERO,)

    def _moved(self, word: Word, half: int) -> Value:
        if word.half == half or self.graph.known(word.vector):
            return word.vector
        return self.graph.apply("swap_words", word.vector)

    def add(self, x: Word, y: Word) -> Word:
        if not x.vector or not y.vector:
            return x if x.vector else y
        # The same choice for both words of two vectors lets one XOR serve two sums.
        x, y = sorted((x, y))
        return Word(self.graph.xor(x.vector, self._moved(y, x.half)), x.half)

    def multiply(self, x: Word, y: Word) -> Wide:
        if not x.vector or not y.vector:
            return self.no_wide
        if x.half != y.half and "product_across" in self.isa.ops:
            low, high = (y, x) if x.half else (x, y)
            return (self.graph.apply("product_across", low.vector, high.vector),)
        return (self.graph.apply(f"product{x.half}", x.vector, self._moved(y, x.half)),)

    def add_spread(self, total: Sum, at: int, word: Word) -> None:
        if "square0" in self.isa.ops:
            total.add_vector(at, self.graph.apply(f"square{word.half}", word.vector))
        else:
            squares = self._nibble_squares(word.vector)
            total.add_vector(at, self.graph.apply(f"zip{word.half}", *squares))

    def vectors(self, words: Sequence[Word]) -> list[Value]:
        return list(map(self._join, words[::2], [*words[1::2], NO_WORD]))

    def _join(self, x: Word, y: Word) -> Value:
        if (x.half, y.half) == (0, 1):
            if x.vector == y.vector:
                return x.vector
            y = Word(self._moved(y, 0))
        op = ("low", "straddle", "high")[x.half + y.half]
        return self.graph.apply(op, x.vector, y.vector)

    def read(self, total: Sum, at: int) -> Word:
        # Words pair up from the bottom of the element, and afresh from its top.
        half = (at if at < self.size else at - self.size) % 2
        below, own, above = (total.vectors[at - half + i] for i in (-1, 0, 1))
        if not own:
            return Word(above, 0) if half else Word(below, 1)
        return Word(self.graph.xor(own, self.graph.apply("straddle", below, above)), half)


def make_layout(isa: Isa, size: int) -> Layout:
    return (Pairs if isa.span == 2 else Lanes)(isa, size, WordGraph(isa.word_bits))
