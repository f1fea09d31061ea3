"""Sums of polynomial products, split down to products of words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gentune.backends.clmul.karatsuba import forms, operand_sums, product_sums
from gentune.backends.clmul.layouts import NO_WORD, Lanes, Layout, Sum, Wide, Word
from gentune.backends.clmul.recipe import Recipe
from gentune.ir.graph import ZERO

Factors = tuple[Sequence[Word], Sequence[Word]]


def add_products(total: Sum, pairs: Sequence[Factors], recipe: Recipe) -> None:
    """The pairs' products are added word by word, so they share all the work that follows."""
    layout = total.layout
    size = max(len(factor) for pair in pairs for factor in pair)
    if recipe.unpack == "early" and isinstance(layout, Lanes):
        splitter = _Splitter(layout, (ZERO,), lambda wides: _unpacked(layout, wides))
        for at, (vector,) in enumerate(splitter.multiply(pairs, size, recipe.splits)):
            total.add_vector(at, vector)
    else:
        splitter = _Splitter(layout, layout.no_wide, list)
        for at, wide in enumerate(splitter.multiply(pairs, size, recipe.splits)):
            total.add_wide(at, wide)


def add_products_through(
    total: Sum,
    pairs: Sequence[Factors],
    recipe: Recipe,
    at_leaf: Callable[[Sequence[Wide]], list[Wide]],
) -> None:
    """The same, with what `at_leaf` makes of each schoolbook product in its place."""
    splitter = _Splitter(total.layout, total.layout.no_wide, at_leaf)
    for at, wide in enumerate(splitter.multiply(pairs, total.layout.size, recipe.splits)):
        total.add_wide(at, wide)


def _unpacked(layout: Lanes, wides: Sequence[Wide]) -> list[Wide]:
    lows, highs = zip(*([layout.unpack(x, i) for i in (0, 1)] for x in wides), strict=True)
    return [(word,) for word in map(layout.graph.xor, [*lows, ZERO], [ZERO, *highs])]


@dataclass(frozen=True)
class _Splitter:
    layout: Layout
    zero: Wide
    finish_leaf: Callable[[Sequence[Wide]], list[Wide]]

    def multiply(self, pairs: Sequence[Factors], size: int, splits: Sequence[int]) -> list[Wide]:
        if not splits or size == 1:
            return self.finish_leaf(self._schoolbook(pairs, size))
        terms, part = splits[0], -(-size // splits[0])
        sums = [(self._forms(a, terms, part), self._forms(b, terms, part)) for a, b in pairs]
        products = [
            self.multiply([(a[i], b[i]) for a, b in sums], part, splits[1:])
            for i in range(len(forms(terms)))
        ]
        result = [self.zero] * (2 * terms * part)
        for column in range(part):
            overlapping = column + part < len(products[0])
            starts = (column, column + part) if overlapping else (column,)
            inputs = [product[start] for start in starts for product in products]
            combine = product_sums(terms, overlapping)
            for i, value in enumerate(combine.apply(inputs, self.layout.add_wides, self.zero)):
                result[column + i * part] = value
        return result[: len(products[0]) + 2 * (size - part)]

    def _forms(self, words: Sequence[Word], terms: int, part: int) -> list[Sequence[Word]]:
        padded = [*words, *[NO_WORD] * (terms * part - len(words))]
        sums = operand_sums(terms)
        columns = [sums.apply(padded[i::part], self.layout.add, NO_WORD) for i in range(part)]
        return list(zip(*columns, strict=True))

    def _schoolbook(self, pairs: Sequence[Factors], size: int) -> list[Wide]:
        layout = self.layout
        result = [layout.no_wide] * (2 * size - 1)
        for k in reversed(range(2 * size - 1)):  # reduction starts from the top
            for a, b in pairs:
                for i in range(max(0, k - len(b) + 1), min(k + 1, len(a))):
                    result[k] = layout.add_wides(result[k], layout.multiply(a[i], b[k - i]))
        return result
