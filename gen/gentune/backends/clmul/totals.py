"""A product cut in two at Karatsuba's leaves, so that a long sum does the second part only once.

A total, the operand c, is the sum of each leaf's products.
"""

from collections.abc import Callable, Sequence
from itertools import count

from gentune.backends.clmul.arithmetic import Arithmetic
from gentune.backends.clmul.layouts import Sum, Wide
from gentune.backends.clmul.product import add_products_through
from gentune.backends.clmul.words import Computation
from gentune.ir.program import Place, Value


class Totals(Arithmetic):
    def accumulate(self) -> Computation:
        """c and the leaves of a * b."""
        graph, leaves = self.layout.graph, list[Value]()

        def keep(wides: Sequence[Wide]) -> list[Wide]:
            leaves.extend(part for wide in wides for part in wide if part)
            return list(wides)

        self._product(keep)
        sums = [graph.xor(graph.input(Place("c", i)), x) for i, x in enumerate(leaves)]
        return Computation(graph, sums, stores_early=True)

    def reduce(self) -> Computation:
        """The element that c stands for."""
        graph, places = self.layout.graph, (Place("c", i) for i in count())

        def fetch(wides: Sequence[Wide]) -> list[Wide]:
            return [tuple(part and graph.input(next(places)) for part in wide) for wide in wides]

        return self._finish(self._product(fetch), 2 * self.bits - 1)

    def _product(self, at_leaf: Callable[[Sequence[Wide]], list[Wide]]) -> Sum:
        total, load = Sum(self.layout), self.layout.load
        add_products_through(total, [(load("a"), load("b"))], self.recipe, at_leaf)
        return total
