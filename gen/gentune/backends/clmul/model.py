"""Guesses the cycles of a program from its instructions, and picks a recipe by them."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from gentune.backends.clmul.karatsuba import forms
from gentune.backends.clmul.recipe import Recipe, options, word_count
from gentune.backends.clmul.totals import Totals
from gentune.backends.clmul.tower import arithmetic
from gentune.backends.clmul.words import Computation
from gentune.isa import Isa
from gentune.isa.costs import EXPANSIONS, costs
from gentune.reference.field import Field

TWO_WAY_SHARE = 0.75  # of the time that a formula takes without two-way SIMD
_SPLITS_COUNTED = 8
_SPILL = 0.8  # simple instructions, for a value that waits long for its last use


def program_cycles(program: Computation, isa: Isa) -> float:
    products = len(program.products)
    others = (node for value, node in program.nodes.items() if value not in program.products)
    counts = Counter(node.op for node in others if node.operands)
    simple: float = len(program.results) + sum(
        EXPANSIONS.get(op, 1) * n for op, n in counts.items()
    )
    speed = costs(isa)
    simple += speed.shift_surcharge * (counts["shift_left"] + counts["shift_right"])
    simple += _SPILL * _long_lived(program, 2 * isa.registers)
    issue = speed.beside_product * products + speed.simple * simple
    return 0.5 + max(issue, speed.product * products + speed.simple * simple / 8)


def _long_lived(program: Computation, steps: int) -> int:
    nodes = program.nodes
    times = {value: time for time, value in enumerate(program.order)}
    waits = {x: time - times[x] for value, time in times.items() for x in nodes[value].operands}
    return sum(wait > steps for value, wait in waits.items() if nodes[value].operands)


@lru_cache(maxsize=1024)
def mul_cycles(field: Field, isa: Isa, recipe: Recipe) -> float:
    if recipe.fusion == "halves":
        return 1 + program_cycles(arithmetic(field.base, isa, recipe).products("ab", "cd"), isa)
    return program_cycles(arithmetic(field, isa, recipe).products("ab"), isa)


@lru_cache(maxsize=1024)
def square_cycles(field: Field, isa: Isa, recipe: Recipe) -> float:
    field = field.base if recipe.fusion == "halves" else field
    return program_cycles(arithmetic(field, isa, recipe).square(), isa)


def step_cycles(field: Field, isa: Isa, recipe: Recipe) -> float:
    """Of the mix that curve formulas have."""
    return 3 * mul_cycles(field, isa, recipe) + 2 * square_cycles(field, isa, recipe)


def word_products(size: int, splits: tuple[int, ...]) -> int:
    """At most; a short last term saves some."""
    if not splits or size == 1:
        return size * size
    part = -(-size // splits[0])
    last = word_products(size - (splits[0] - 1) * part, splits[1:])
    return (len(forms(splits[0])) - 1) * word_products(part, splits[1:]) + last


def promising_splits(field: Field, isa: Isa) -> list[tuple[int, ...]]:
    """Those with few products, and those with few more whose formulas are short."""
    size = word_count(field, isa.word_bits)
    ranked = sorted(options(field, isa)["splits"], key=lambda each: word_products(size, each))
    short = [each for each in ranked if max(each, default=0) <= 3]
    return list(dict.fromkeys(ranked[: _SPLITS_COUNTED // 2] + short[: _SPLITS_COUNTED // 2]))


@lru_cache(maxsize=256)
def model_recipe(field: Field, isa: Isa) -> Recipe:
    """Settles one decision at a time."""
    splits = promising_splits(field, isa)
    if not isa.expands_products:
        # Beside a real multiplier, long formulas lose more to spills than their counts show.
        splits = [each for each in splits if max(each, default=0) <= 3]
    allowed = dict(options(field, isa)) | {"splits": splits}
    allowed["reduction"] = ["shifts", "multiplier", "barrett"]  # only timing can judge a mixture
    fusion = options(field, isa)["fusion"][0]
    best = Recipe(splits=splits[0], unpack=options(field, isa)["unpack"][-1], fusion=fusion)
    for key in ("reduction", "splits", "squaring", "reduction", "unpack"):
        best = min(best.varied(key, allowed[key]), key=lambda r: step_cycles(field, isa, r))
    # One element waits for each square of a run, where lanes overlap theirs with other work.
    tabled = isa.span == 2 and 2 <= word_count(field, isa.word_bits) <= 5
    return replace(best, tables=3 if tabled else 0)


@lru_cache(maxsize=256)
def total_recipe(field: Field, isa: Isa, recipe: Recipe) -> Recipe:
    """For long sums, which repeat none of the additions that follow the products."""
    short = [each for each in promising_splits(field, isa) if max(each, default=0) <= 3]
    candidates = recipe.varied("splits", [*dict.fromkeys([recipe.splits, *short[:2]])])
    return min(candidates, key=lambda x: program_cycles(Totals(field, isa, x).accumulate(), isa))
