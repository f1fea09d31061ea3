"""The bodies of a kernel's straight-line functions."""

import hashlib
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from gentune.backends.clmul import thumb
from gentune.backends.clmul.meanings import meanings
from gentune.backends.clmul.model import total_recipe
from gentune.backends.clmul.recipe import Recipe, word_count
from gentune.backends.clmul.stages import PAIRS, Stage, staged
from gentune.backends.clmul.totals import Totals
from gentune.backends.clmul.tower import arithmetic
from gentune.backends.clmul.words import PRODUCT_WORDS, SPLAT, Computation
from gentune.ir.allocate import Policy
from gentune.ir.interpret import run
from gentune.ir.printer import statements, subscript
from gentune.ir.program import COPIES, Instruction, Place, extent, registers
from gentune.isa import Isa
from gentune.isa.costs import LATENCIES
from gentune.literals import to_words
from gentune.reference import poly
from gentune.reference.field import Field

_TRIALS = 3
Stages = Sequence[Stage]


class Writer:
    """Checks each program against the reference, then prints it."""

    def __init__(
        self, field: Field, isa: Isa, recipe: Recipe, double: bool = False, is_small: bool = False
    ) -> None:
        self.double = double  # whether to print for double vectors, one element in each half
        self.field, self.isa, self.recipe = field, isa, recipe
        self.fresh = partial(arithmetic, field, isa, recipe)
        self.top, self.bits = self.fresh().top, self.fresh().bits
        size = word_count(field, isa.word_bits)
        self.stored_words = size + -size % isa.span
        self.array_bytes = 0  # the most that a body so far keeps on the stack
        self.products_a_round = 1 if is_small else 3

    def _check(
        self, computation: Computation, stages: Stages, bits: int, is_right: Callable[..., bool]
    ) -> None:
        """`is_right` takes the result's halves, then the operands as elements."""
        field, width = self.field, self.isa.word_bits * self.stored_words
        shifts = range(0, width * len(field.halves(0)), width)

        def judge(result: int, *operands: int) -> bool:
            halves = [[x >> shift & 2**width - 1 for shift in shifts] for x in (result, *operands)]
            return is_right(halves[0], *map(self._element, halves[1:]))

        _check(computation, stages, self.isa, sum(2**bits - 1 << x for x in shifts), judge)

    def _element(self, halves: list[int]) -> int:
        base = self.field.base
        return sum(base.reduce(x) << 8 * base.byte_length * i for i, x in enumerate(halves))

    def _body(
        self, computation: Computation, expected: Callable[..., int], two_way: bool = False
    ) -> str:
        def is_right(result: list[int], *operands: int) -> bool:
            return max(result) >> self.bits == 0 and self._element(result) == expected(*operands)

        stages = stages_of(computation, self.isa, self.recipe.order == "interleaved")
        self._check(computation, stages, self.bits, is_right)
        words = max(extent(stage.program, PAIRS) for stage in stages)
        self.array_bytes = max(self.array_bytes, words * self.isa.bits // 8)
        if self.isa.assembler and thumb.can_write(computation, stages):
            return textwrap.indent(thumb.body(computation, stages, self.products_a_round), "    ")
        return _function_body(stages, self.recipe.order, two_way, self.double)

    def mul(self, two_way: bool = False) -> str:
        return self._body(
            self.fresh().products("ab"), lambda a, b, *_: self.field.mul(a, b), two_way
        )

    def mul_sum(self) -> str:
        mul = self.field.mul
        computation = self.fresh().products("ab", "cd")
        return self._body(computation, lambda a, b, c, d: mul(a, b) ^ mul(c, d))

    def square(self, two_way: bool = False) -> str:
        return self._body(self.fresh().square(), lambda a, *_: self.field.square(a), two_way)

    def scale(self, constant: int) -> str:
        return self._body(self.fresh().scale(constant), lambda a, *_: self.field.mul(a, constant))

    def totals(self) -> tuple[str, str, int]:
        """The bodies that add to a total and that reduce one, and the vectors of a total."""
        field, isa = self.field, replace(self.isa, assembler="")
        recipe = total_recipe(field, self.isa, self.recipe)
        adding, reducing = (
            step(Totals(field, isa, recipe)) for step in (Totals.accumulate, Totals.reduce)
        )
        add, reduce = stages_of(adding, isa), stages_of(reducing, isa)
        width, size = isa.word_bits * isa.span, len(adding.results)
        for a, b, c, d in (x.values() for x in _trials(2**self.bits - 1)):
            total = [0] * size
            for pair in (a, b), (c, d):
                x, y = (to_words(each, self.stored_words, width) for each in pair)
                total = _outputs(adding, add, isa, {"a": x, "b": y, "c": total})
            result = _joined(_outputs(reducing, reduce, isa, {"c": total}), width)
            if result >> self.bits or field.reduce(result) != field.mul(a, b) ^ field.mul(c, d):
                raise AssertionError(f"a sum for clmul-{isa.name} disagrees with the reference")
        words = max(extent(stage.program, PAIRS) for stage in (*add, *reduce))
        self.array_bytes = max(self.array_bytes, words * isa.bits // 8)
        order = "pinned" if self.recipe.order == "pinned" and self.stored_words > 2 else "compiler"
        return _function_body(add, order), _function_body(reduce, order), size

    def canonical(self) -> str:
        computation, halves = self.fresh().canonical(), self.field.halves
        stages = stages_of(computation, self.isa)
        self._check(computation, stages, self.top, lambda r, a, *_: tuple(r) == halves(a))
        return _function_body(stages)

    def sqrt_halves(self) -> str:
        computation = self.fresh().sqrt_halves()
        width = len(computation.results) * self.isa.word_bits * self.isa.span // 2

        def is_right(halves: int, a: int, *_: int) -> bool:
            return poly.square(halves % 2**width) ^ poly.square(halves >> width) << 1 == a

        stages = stages_of(computation, self.isa)
        _check(computation, stages, self.isa, 2**self.top - 1, is_right)
        return _function_body(stages)


def stages_of(computation: Computation, isa: Isa, is_interleaved: bool = False) -> Stages:
    if isa.product != "pair_product" or not computation.products:
        return [Stage(computation.program(is_interleaved))]
    if isa.assembler:
        return thumb.stages(computation)
    return staged(computation.nodes, computation.results, computation.memory, lambda _: Policy())


def result_of(
    computation: Computation, isa: Isa, operands: Mapping[str, int], stages: Stages = ()
) -> int:
    """What its program gives in the first lane."""
    width = isa.word_bits * isa.span
    count = 1 + max((i for name, i, _ in computation.memory if name != SPLAT), default=0)
    vectors = {name: to_words(x, count, width) for name, x in operands.items()}
    return _joined(
        _outputs(computation, stages or stages_of(computation, isa), isa, vectors), width
    )


def _joined(vectors: Sequence[int], width: int) -> int:
    return sum(x % 2**width << width * i for i, x in enumerate(vectors))


def _outputs(
    computation: Computation, stages: Stages, isa: Isa, vectors: Mapping[str, Sequence[int]]
) -> list[int]:
    meaning = meanings(isa.word_bits)
    state: dict[Any, int] = {
        Place(name, i): i << isa.word_bits | i if name == SPLAT else vectors[name][i]
        for name, i, _ in computation.memory
    }
    for program, pairs in stages:
        run(program, meaning, state)
        for places in ((Place(PAIRS, 2 * i), Place(PAIRS, 2 * i + 1)) for i in pairs):
            words = [meaning[op](*map(state.get, places)) for op in PRODUCT_WORDS]
            state.update(zip(places, words, strict=True))
    return [state[Place("r", i)] for i in range(len(computation.results))]


def _trials(mask: int) -> Iterator[dict[str, int]]:
    """Operands a to d within the mask: all ones, then noise."""
    for trial in range(_TRIALS):
        noise = {x: hashlib.shake_128(f"{x}{trial}".encode()).digest(160) for x in "abcd"}
        operands = {x: int.from_bytes(noise[x]) & mask for x in noise}
        yield operands if trial else operands | {"a": mask, "b": mask}


def _check(
    computation: Computation, stages: Stages, isa: Isa, mask: int, is_right: Callable[..., bool]
) -> None:
    """`is_right` takes the result and the operands."""
    for operands in _trials(mask):
        if not is_right(result_of(computation, isa, operands, stages), *operands.values()):
            raise AssertionError(f"a program for clmul-{isa.name} disagrees with the reference")


def _function_body(stages: Stages, *options: Any) -> str:
    return textwrap.indent("\n".join(body_lines(stages, *options)), "    ")


def body_lines(
    stages: Stages, order: str = "compiler", two_way: bool = False, double: bool = False
) -> list[str]:
    """With `two_way`, it runs on double vectors, whose other half has the operands a2, b2 and r2.

    With `double`, the operands are double vectors themselves.
    """
    k = "k_two_way_" if two_way or double else "k_"

    def address(place: Place) -> str:
        name, i, _ = place
        if name == SPLAT:
            return f"{k}splat({i:#x}U)" if i else f"{k}zero()"
        if i < 0:  # a mask, which is no array
            return name
        return f"k_two_way_of({name}[{i}], {name}2[{i}])" if two_way else subscript(place)

    def spelling(instruction: Instruction) -> str:
        op, target, _, detail, _ = instruction
        if isinstance(target, Place) and two_way:
            i = target.offset
            return f"r[{i}] = k_two_way_first({{0}});\nr2[{i}] = k_two_way_second({{0}});"
        if order == "interleaved" and op in LATENCIES:
            return f"{{target}} = k_in_order_{op}({{sources}}{', {detail}' * bool(detail)});"
        if op in COPIES:
            return "{target} = {0};"
        call = f"{k}{op}({{sources}}{', {detail}' * (detail is not None)})"
        if op.startswith("xor_"):
            call = f"k_xor({{0}}, k_{op.removeprefix('xor_')}({{1}}, {{detail}}))"
        if order != "pinned":
            return f"{{target}} = {call};"
        pin = "K_FENCE" if op in ("product0", "product_low") else "K_STEP"
        return f"{pin}({{target}}, {call});"

    whole = [statement for stage in stages for statement in stage.program]
    names = [*registers(whole), *[f"{PAIRS}[{extent(whole, PAIRS)}]"] * bool(stages[1:])]
    lines = textwrap.wrap(f"{k}vector {', '.join(names)};", 96) if names else []
    for program, pairs in stages:
        lines += statements(program, spelling, address)
        lines += [f"k_products({PAIRS} + {2 * pairs.start}, {PAIRS} + {2 * pairs.stop});"] * bool(
            pairs
        )
    return lines
