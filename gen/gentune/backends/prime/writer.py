"""Turns a traced formula over F_{p^2} into straight-line C on words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gentune.backends.prime.bounds import ZERO, Bounded, SignedWords, UnsignedWords, Words
from gentune.backends.prime.recipe import Recipe, has_slack
from gentune.ir.graph import Node
from gentune.ir.program import Value
from gentune.reference.genus2.field import PrimeField, parts
from gentune.tracing.trace import RETURNED, Function, Trace

_COUNTED = {"mul": "products", "square": "squares", "scale": "linear_maps", "norm": "inversions"}
_MASK_OPS = {"mask_both": "and", "mask_differ": "xor", "mask_not": "not"}
_SIGNS = {"add": 1, "sub": -1}


class Pair(NamedTuple):
    re: Bounded
    im: Bounded


class Sum(NamedTuple):
    """Signed products that have yet to be computed and reduced, plus the rest."""

    products: tuple[tuple[int, Pair, Pair], ...]
    rest: Pair = Pair(ZERO, ZERO)


class Writer:
    """Writes one C function."""

    def __init__(self, field: PrimeField, recipe: Recipe) -> None:
        self.recipe = recipe
        kind = SignedWords if has_slack(field) else UnsignedWords
        self.words: Words = kind(field.prime, recipe)

    def constant(self, element: int) -> Pair:
        return Pair(*(self.words.constant(part * self.words.radix) for part in parts(element)))

    def in_memory(self, element: int) -> list[int]:
        """The words of a constant that C reads as it does any element."""
        low, p = self.words.stored[0], self.words.p
        return [(part.low - low) % p + low for part in self.constant(element)]

    def formula(self, trace: Trace) -> Function:
        """Bounds cannot cross a call, so it is lowered whole, as one run of statements on words."""
        done = trace.operations()
        counts = ", ".join(f".{kind} = {done[op]}" for op, kind in _COUNTED.items() if done[op])
        statements = [f"NAME_COUNT({counts});"] * bool(counts) + self._body(trace)
        return Function(trace.name, trace.definition("K_FUNCTION NAME_NOINLINE", statements))

    def _body(self, trace: Trace) -> list[str]:
        """Results are stored last, so outputs may be inputs."""
        words, names = self.words, {value: name for name, value in trace.inputs.items()}
        readers = Counter(operand for node in trace.nodes.values() for operand in node.operands)
        readers.update(trace.results.values())
        function = words.function
        sums: dict[Value, Sum] = {}
        masks: dict[Value, Value] = {}

        def mask(value: Value) -> Value:
            return masks[value] if value in masks else function.read(names[value], "mask")

        def read(value: Value) -> Sum:
            if value in sums:
                return sums[value]
            loads = (words.read(f"{names[value]}->{x}", *words.stored) for x in Pair._fields)
            return Sum((), Pair(*loads))

        for value, node in trace.nodes.items():
            if node.op in _MASK_OPS:
                masks[value] = function.apply(_MASK_OPS[node.op], *map(mask, node.operands))
            elif node.op == "is_zero":
                re, im = map(words.canonical, self._settled(read(node.operands[0])))
                either = function.apply("or", re.value, im.value)
                masks[value] = function.apply("zero_mask", either, type="mask")
            elif node.op == "select":
                first, second = (self._settled(read(choice)) for choice in node.operands[1:])
                sums[value] = Sum((), self._select(mask(node.operands[0]), first, second))
            else:
                total = self._compute(node, [read(operand) for operand in node.operands])
                waits = self.recipe.lazy != "products" and readers[value] == 1
                sums[value] = total if waits else Sum((), self._settled(total))

        if RETURNED in trace.results:
            return function.statements({RETURNED: mask(trace.results[RETURNED])})
        pairs = {name: self._settled(read(value)) for name, value in trace.results.items()}
        return self._stored(pairs)

    def entering(self) -> list[str]:
        """Changes `r` from residues in [0, p) to the kernel's form."""
        words = self.words
        pair = Pair(*(words.read(f"r->{part}", 0, words.p - 1) for part in Pair._fields))
        return self._stored({"r": self._scaled(pair, words.radix)})

    def leaving(self) -> list[str]:
        """Changes `r` back."""
        words = self.words
        pair = Pair(*(words.read(f"r->{part}", *words.stored) for part in Pair._fields))
        re, im = map(words.canonical, self._scaled(pair, pow(words.radix, -1, words.p)))
        return words.function.statements({"r->re": re.value, "r->im": im.value})

    def _scaled(self, pair: Pair, factor: int) -> Pair:
        return pair if factor == 1 else self._settled(Sum(((1, pair, self.constant(factor)),)))

    def _stored(self, pairs: Mapping[str, Pair]) -> list[str]:
        stores = {
            f"{name}->{part}": self.words.tighten(word).value
            for name, pair in pairs.items()
            for part, word in pair._asdict().items()
        }
        return self.words.function.statements(stores)

    def _compute(self, node: Node, operands: Sequence[Sum]) -> Sum:
        if node.op in _SIGNS:
            (first, second), sign = operands, _SIGNS[node.op]
            products = tuple((sign * own, a, b) for own, a, b in second.products)
            return Sum(first.products + products, self._add(first.rest, second.rest, sign))
        match node.op, [self._settled(operand) for operand in operands]:
            case "mul", [a, b]:
                return Sum(((1, a, b),))
            case "scale", [a]:
                return Sum(((1, a, self.constant(node.detail)),))
            case "square", [a]:
                for _ in range(node.detail - 1):
                    a = self._settled(Sum(((1, a, a),)))
                return Sum(((1, a, a),))
            case "constant", []:
                return Sum((), self.constant(node.detail))
            case "conjugate", [a]:
                return Sum((), Pair(a.re, self.words.add(ZERO, a.im, -1)))
            case "norm", [a]:
                return Sum(tuple((1, Pair(x, ZERO), Pair(x, ZERO)) for x in a))
        raise TypeError(f"a prime field has no operation {node.op}")

    def _add(self, a: Pair, b: Pair, sign: int) -> Pair:
        return Pair(self.words.add(a.re, b.re, sign), self.words.add(a.im, b.im, sign))

    def _select(self, mask: Value, first: Pair, second: Pair) -> Pair:
        def one(a: Bounded, b: Bounded) -> Bounded:
            a, b = self.words.best(a), self.words.best(b)
            bounds = min(a.low, b.low), max(a.high, b.high)
            chosen = self.words.function.apply("choose", mask, a.value, b.value, type="")
            return Bounded(chosen, *bounds)

        return Pair(*map(one, first, second))

    def _settled(self, total: Sum) -> Pair:
        """Computes the products, and reduces their sum once."""
        if not total.products:
            return total.rest
        words = self.words
        words.make_room([pair for _, a, b in total.products for pair in zip(a, b, strict=True)])
        words.make_room([(a[i], b[1 - i]) for _, a, b in total.products for i in (0, 1)])
        re = im = ZERO
        for sign, a, b in sorted(total.products, key=lambda product: -product[0]):
            term = self._product(Pair(*map(words.best, a)), Pair(*map(words.best, b)))
            re, im = words.wide_add(re, term.re, sign), words.wide_add(im, term.im, sign)
        return self._add(Pair(words.reduce(re), words.reduce(im)), total.rest, 1)

    def _product(self, a: Pair, b: Pair) -> Pair:
        """In double words. A part that is known to be zero costs nothing."""
        words, is_whole = self.words, ZERO not in (*a, *b)
        if is_whole and a == b:
            real, half = words.difference_of_squares(*a), words.product(*map(words.best, a))
            return Pair(real, words.wide_add(half, half))
        first, second = map(words.product, a, b)
        real = words.wide_add(first, second, -1)
        if is_whole and self.recipe.product == "karatsuba":
            return Pair(real, words.karatsuba(a, b))
        return Pair(real, words.crossed(a, b))
