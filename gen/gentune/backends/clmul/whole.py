"""Lowers a formula as one program on words, so that its operations can hide each other's latencies.

A core that issues in order needs that. Any other finds the overlap by itself.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from gentune.backends.clmul.recipe import Recipe
from gentune.backends.clmul.stages import Stage
from gentune.backends.clmul.tower import arithmetic
from gentune.backends.clmul.words import Computation, WordGraph
from gentune.backends.clmul.writer import body_lines
from gentune.ir.graph import Nodes
from gentune.ir.program import Place, Value
from gentune.isa import Isa
from gentune.reference.field import Field
from gentune.tracing.tracer import ELEMENT

_OPS = {"add", "select", "mul", "mul_sum", "square", "scale"}
_MOST_VECTORS = 2  # of an element; a longer product has enough to overlap in itself
_COUNTED = {"mul": "products", "mul_sum": "products", "square": "squares", "scale": "linear_maps"}

Vectors = Sequence[Value]


class Whole:
    def __init__(
        self, field: Field, isa: Isa, recipe: Recipe, is_dense: Callable[[int], bool]
    ) -> None:
        self.field, self.isa, self.recipe, self.is_dense = field, isa, recipe, is_dense
        self.piece = cache(self._piece)

    def __call__(
        self, nodes: Nodes, inputs: Mapping[Value, str], results: Mapping[str, Value]
    ) -> list[str] | None:
        """The function's statements, if it has only arithmetic. Inputs and results are in C."""
        count = len(self.piece("square").results)
        scaled = (c for n in nodes.values() if n.op == "scale" for c in self.field.halves(n.detail))
        is_plain = all(node.op in _OPS and node.type == ELEMENT for node in nodes.values())
        is_plain &= all(value in nodes for value in results.values())
        if not is_plain or count > _MOST_VECTORS or any(map(self.is_dense, scaled)):
            return None
        self.graph, masks = WordGraph(self.isa.word_bits), set[Value]()
        masks.update(node.operands[0] for node in nodes.values() if node.op == "select")
        vectors: dict[Value, Vectors] = {
            value: [
                self.graph.input(Place(name, -1))
                if value in masks
                else self.graph.apply("load", self.graph.input(Place(f"({name})->v", i)))
                for i in range(count)
            ]
            for value, name in inputs.items()
        }
        counts = Counter[str]()
        for value, (op, operands, detail, _) in nodes.items():
            vectors[value] = self._apply(op, detail, [vectors[x] for x in operands])
            counts[_COUNTED.get(op, "")] += {"mul_sum": 2, "square": detail}.get(op, 1)
        places = [Place(f"{name}->v", i) for name in results for i in range(count)]
        made = [
            self.graph.apply("move", x) if not self.graph.nodes[x].operands else x
            for value in results.values()
            for x in vectors[value]
        ]
        program = Computation(self.graph, made).program(True, places)
        counted = ", ".join(f".{name} = {n}" for name, n in counts.items() if name)
        lines = body_lines([Stage(program)], "interleaved")
        return [*[f"NAME_COUNT({counted});"] * bool(counted), *lines]

    def _piece(self, op: str, constant: int = 0) -> Computation:
        if op == "scale":
            return arithmetic(self.field.base, self.isa, self.recipe).scale(constant)
        fresh = arithmetic(self.field, self.isa, self.recipe)
        return (
            fresh.square() if op == "square" else fresh.products(*["ab", "cd"][: 1 + (op != "mul")])
        )

    def _apply(self, op: str, detail: int, operands: Sequence[Vectors]) -> Vectors:
        if op == "add":
            return self._add(*operands)
        if op == "select":
            mask, a, b = operands
            return self._add(b, [self.graph.apply("and", mask[0], x) for x in self._add(a, b)])
        if op == "scale":
            return self._scale(operands[0], *self.field.halves(detail))
        for _ in range(detail if op == "square" else 1):
            operands = [self._spliced(self.piece(op), operands)]
        return operands[0]

    def _add(self, a: Vectors, b: Vectors) -> list[Value]:
        return list(map(self.graph.xor, a, b))

    def _scale(self, a: Vectors, c0: int, c1: int | None = None) -> Vectors:
        def times(half: Vectors, c: int) -> Vectors:
            if c <= 1:
                return [x * c for x in half]
            return self._spliced(self.piece("scale", c), [half])

        if c1 is None:
            return times(a, c0)
        a0, a1 = a[: len(a) // 2], a[len(a) // 2 :]
        low = self._add(times(a0, c0), times(a1, c1))
        return low + self._add(times(a1, c0), times(self._add(a0, a1), c1))

    def _spliced(self, piece: Computation, operands: Sequence[Vectors]) -> Vectors:
        new: dict[Value, Value] = {}
        for value in piece.order:
            op, sources, detail, _ = piece.nodes[value]
            if op == "input":
                new[value] = operands["abcd".index(detail.buffer)][detail.offset]
            elif op in ("constant", "move"):
                new[value] = new[sources[0]] if sources else self.graph.constant(detail)
            else:
                new[value] = self.graph.apply(op, *map(new.__getitem__, sources), detail=detail)
        return [new[value] for value in piece.results]
