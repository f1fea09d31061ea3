"""Graphs on vectors of words, and the programs that they become."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from gentune.backends.clmul.meanings import meanings
from gentune.ir.allocate import Policy, allocate
from gentune.ir.graph import ZERO, Algebra, Graph, Nodes
from gentune.ir.program import Place, Program, Value
from gentune.ir.schedule import Output, Step, behind_products, interleaved, pending, placed
from gentune.isa.costs import LATENCIES

STORED_BITS = 64  # of the words of constants, and of the tables that all kernels share
PRODUCT_WORDS = ("product_low", "product_high")
SPLAT = "splat"  # the buffer whose item n is the constant with n in every word
_SHUFFLES = ("straddle", "swap_words", "low", "high")


class WordGraph(Graph):
    """It knows which bits of a word can be set, so that shifts which lose them all can go."""

    def __init__(self, word_bits: int) -> None:
        super().__init__(Algebra(sums={"xor"}, linear=meanings(word_bits).keys()))
        self.word_mask = (1 << word_bits) - 1
        self._possible = {ZERO: 0}

    def possible(self, value: Value) -> int:
        return self._possible.get(value, self.word_mask)

    def within(self, value: Value, bits: int) -> Value:
        """Note that no other bits are set."""
        self._possible[value] = possible = self.possible(value) & bits
        return value if possible else ZERO

    def apply(
        self, op: str, *operands: Value, detail: Any = None, type: str | None = None
    ) -> Value:
        value = super().apply(op, *operands, detail=detail, type=type)
        if op in _SHUFFLES and len(operands) <= 2:
            self.within(value, self.possible(operands[0]) | self.possible(operands[-1]))
        return value

    def xor(self, x: Value, y: Value) -> Value:
        if not x or not y:
            return x or y
        total = self._sum("xor", min(x, y), max(x, y))
        return self.within(total, self.possible(x) | self.possible(y))

    def shift(self, x: Value, left: int) -> Value:
        """Each word on its own; to the right if the distance is negative."""
        if not left:
            return x
        bits = self.possible(x) << left if left > 0 else self.possible(x) >> -left
        op = "shift_left" if left > 0 else "shift_right"
        return self.within(self.apply(op, x, detail=abs(left)), bits)


class Computation:
    """The part of a graph that some results need."""

    def __init__(self, graph: Graph, results: Sequence[Value], stores_early: bool = False) -> None:
        self.results, self.stores_early = results, stores_early
        live = graph.live(results)
        needed = {*results, *(x for node in live.values() for x in node.operands)}
        self.nodes: Nodes = {value: graph.nodes[value] for value in sorted(needed)}
        self.products = {value for value, node in live.items() if node.op.startswith("product")}

    @cached_property
    def order(self) -> list[Value]:
        """All the values, inputs and constants included."""
        return behind_products(self.nodes, self.products)

    @cached_property
    def memory(self) -> dict[Place, Value]:
        return {
            node.detail if node.op == "input" else Place(SPLAT, node.detail): value
            for value, node in self.nodes.items()
            if not node.operands
        }

    def _as_made(self) -> list[Value]:
        """But each load just before its first use."""
        done: set[Value] = set()
        made = (value for value, node in self.nodes.items() if node.op != "load")
        return [x for value in (*made, *self.results) for x in pending(self.nodes, value, done)]

    def program(self, is_interleaved: bool = False, places: Sequence[Place] = ()) -> Program:
        """Unless it `stores_early`, stores come last, so that the result may be an operand."""
        order = self.order
        if is_interleaved:
            order = interleaved(self.nodes, self._as_made() if places else order, LATENCIES)
        outputs = map(Output, self.results, places) if places else placed(self.results, Place("r"))
        steps = [value for value in order if self.nodes[value].operands]
        group: list[Step] = [*steps, *outputs]
        if self.stores_early:
            times = {value: time for time, value in enumerate(steps)}
            group.sort(key=lambda step: times[step.value if isinstance(step, Output) else step])
        return allocate(self.nodes, [group], self.memory, Policy())
