"""Times carry-less recipes, many to a file, since the compiler is slow to start."""

import random
from collections.abc import Sequence
from pathlib import Path

from gentune.backends.clmul.recipe import Recipe, describe
from gentune.backends.clmul.writer import Writer
from gentune.backends.kernels import Kernel
from gentune.codegen.render import render, without_tower
from gentune.reference.field import Field
from gentune.search.session import Row, Session
from gentune.symbols import Symbol, reach
from gentune.toolchain.process import usable_cores
from gentune.toolchain.race import Case, digest

_RUN = 64  # squarings, in the race against a table


def _mix(field: Field, a: int, b: int, c: int, d: int) -> list[int]:
    """Six products, two of them in a sum, and four squares, as dependent as a ladder step's."""
    mul, square = field.mul, field.square
    left, right, aa, bb = mul(a, d), mul(b, c), square(a), square(b)
    return [square(mul(aa, c)), mul(aa, bb), mul(left, right) ^ mul(square(left), bb), square(left)]


class RecipeTimer:
    def __init__(self, session: Session, kernel: Kernel, field: Field) -> None:
        self.session, self.kernel, self.field = session, kernel, field
        self._bodies: dict[str, dict[str, str | None]] = {}
        self._units: dict[Recipe, str] = {}
        self._objects: dict[str, Path] = {}
        self._preamble = self._source([])

    def rank(self, recipes: Sequence[Recipe], seconds: float) -> list[Recipe]:
        """Fastest first, and only the first of those that give the same code."""
        cache = self.session.cache
        units: dict[str, Recipe] = {}
        for recipe in recipes:
            units.setdefault(self._unit(recipe), recipe)
        timings = {unit: timing for unit in units if (timing := cache.get(unit))}
        if len(timings) < len(units):
            self._compile([unit for unit in units if unit not in self._objects])
            cases = [Case(unit, 0, self._label(recipe)) for unit, recipe in units.items()]
            raced = self.session.harness.race([self._objects[u] for u in units], cases, seconds)
            timings = dict(zip(units, raced, strict=True))
            cache.add(timings)
        for unit, recipe in units.items():
            best = (cache.get(unit) or timings[unit]).per(self.kernel.lanes)
            name = f"({describe(recipe.to_choices())})"
            split = f"karatsuba {recipe.splits[0]}" if recipe.splits else "schoolbook"
            self.session.record(Row(self.kernel.name, "mix", self.field.degree, name, best, split))
        return [units[unit] for unit in sorted(timings, key=timings.__getitem__)]

    def squares_per_table(self, recipe: Recipe, seconds: float) -> float:
        """How many squarings in a row take as long as one pass over a table."""
        harness, unit = self.session.harness, self._unit(recipe)
        cases = [Case(f"{unit}_{way}", 0, self._label(recipe)) for way in ("chain", "table")]
        chain, table = harness.race(harness.compile([self._source([unit], _RUN)]), cases, seconds)
        return _RUN * table.cycles / chain.cycles

    def _label(self, recipe: Recipe) -> str:
        return f"{self.kernel.name} ({describe(recipe.to_choices())})"

    def _unit(self, recipe: Recipe) -> str:
        if recipe not in self._units:
            writer = Writer(self.field, self.kernel.isa, recipe)
            two_way = recipe.fusion == "twins"
            bodies = {
                "mul": writer.mul(two_way),
                "square": writer.square(),
                "mul_sum": writer.mul_sum() if recipe.fusion == "sums" else None,
                "square_two_way": writer.square(two_way) if two_way else None,
            }
            unit = self._units[recipe] = "mix_" + digest(self._preamble, repr(bodies))
            self._bodies[unit] = bodies
        return self._units[recipe]

    def _compile(self, units: Sequence[str]) -> None:
        count = min(len(units), usable_cores())
        batches = [units[i::count] for i in range(count)]
        objects = self.session.harness.compile([self._source(batch) for batch in batches])
        for batch, path in zip(batches, objects, strict=True):
            self._objects |= dict.fromkeys(batch, path)

    def _source(self, units: Sequence[str], run: int = 0) -> str:
        field, isa = self.field, self.kernel.isa
        start = [field.element(random.Random(i).getrandbits(field.degree)) for i in range(4)]
        writer = Writer(field, isa, Recipe())
        words = writer.stored_words

        def in_words(x: int) -> int:
            return sum(half << words * isa.word_bits * i for i, half in enumerate(field.halves(x)))

        in_template = [Symbol("kernel/sizes"), Symbol("base/layout")]
        fragments = reach([*isa.helpers, "field/clmul/maps.h"], in_template)
        return render(
            "harness/timing/recipes.c.j2",
            isa=isa,
            degree=field.degree,
            words=words * len(field.halves(0)),
            lanes=self.kernel.lanes,
            headers=[without_tower(symbol.text) for symbol in fragments],
            start=list(map(in_words, start)),
            expected=list(map(in_words, _mix(field, *start))),
            canonical=writer.canonical(),
            recipes=[(unit, self._bodies[unit]) for unit in units],
            run=run,
        )
