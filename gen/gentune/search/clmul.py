"""The space of a carry-less kernel's recipes: one decision of the best is changed at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

from gentune.backends.backend import Choices
from gentune.backends.clmul.backend import SHORTEST_TABLED_RUN
from gentune.backends.clmul.model import model_recipe, promising_splits, step_cycles
from gentune.backends.clmul.recipe import Recipe, describe, options
from gentune.backends.kernels import Kernel
from gentune.reference.field import Field
from gentune.search.planner import Space, explore, in_turn
from gentune.search.recipes import RecipeTimer
from gentune.search.session import Deadline, Session
from gentune.tracing.inversion import addition_chain

_FINALISTS = 3
_TABLE_GAIN = 1.5  # that pays for a table's room in the cache and the bundle


def finalists(
    session: Session, kernel: Kernel, field: Field, usual: Choices, deadline: Deadline
) -> list[Choices]:
    space = _Recipes(session, kernel, field)
    start = Recipe.from_choices(field, kernel.isa, usual)
    if start.fusion not in space.allowed["fusion"]:
        start = replace(start, fusion=space.allowed["fusion"][0])
    best = explore(space, [start], deadline.share(0.85))[:_FINALISTS]
    if (modelled := model_recipe(field, kernel.isa)).fusion == "halves":
        best.insert(0, modelled)
    if kernel.isa.in_order:  # it gains in whole formulas, which the mix does not have
        best.insert(0, replace(modelled, order="interleaved"))
    runs = [high - low for low, high in pairwise(addition_chain(field.base.degree - 1))]
    if deadline.left and max(runs, default=0) >= SHORTEST_TABLED_RUN:
        timer = RecipeTimer(session, kernel, field.base)
        shortest = _TABLE_GAIN * timer.squares_per_table(best[-1], min(0.1, deadline.left))
        tables = sum(run >= max(shortest, SHORTEST_TABLED_RUN) for run in set(runs))
        tables = min(tables, max(options(field, kernel.isa)["tables"]))
        best = [replace(recipe, tables=tables) for recipe in best]
        if kernel.isa.in_order and not tables:  # there a small gain is worth a table
            best.insert(0, replace(best[0], tables=1))
    return [recipe.to_choices() for recipe in best]


def estimate(kernel: Kernel, field: Field, usual: Choices) -> Choices:
    return usual


class _Recipes(Space[Recipe]):
    first_race, largest_race, race_seconds = 6, 24, 0.3

    def __init__(self, session: Session, kernel: Kernel, field: Field) -> None:
        self.session, self.kernel, self.field = session, kernel, field
        self.timer = RecipeTimer(session, kernel, field)
        self.allowed = dict(options(field, kernel.isa))
        self.allowed["splits"] = promising_splits(field, kernel.isa)
        # A tower's own way to fuse is left to the finals.
        self.allowed["fusion"] = options(field.base, kernel.isa)["fusion"]
        del self.allowed["tables"]

    def leaders(self, ranked: Sequence[Recipe]) -> Sequence[Recipe]:
        return ranked[:_FINALISTS]

    def rank(self, candidates: Sequence[Recipe], seconds: float) -> list[Recipe]:
        leader = describe(candidates[0].to_choices())
        self.session.progress(f"{self.kernel.name}: variations on ({leader})")
        return self.timer.rank(candidates, seconds)

    def moves(self, ranked: Sequence[Recipe], deadline: Deadline) -> Iterator[Recipe]:
        """First what the runners-up have, then the likeliest change to each decision in turn."""
        best, field, isa = ranked[0], self.field, self.kernel.isa
        for other, key in product(ranked[1:_FINALISTS], self.allowed):
            yield from best.varied(key, [getattr(other, key)])
        changes = (best.varied(key, values) for key, values in self.allowed.items())
        yield from in_turn(*(sorted(x, key=lambda r: step_cycles(field, isa, r)) for x in changes))
        if self.session.exhaustive:
            start = replace(model_recipe(field, isa), fusion=self.allowed["fusion"][0])
            for splits, way in product(options(field, isa)["splits"], self.allowed["reduction"]):
                yield replace(start, splits=splits, reduction=way)
