"""Tunes the product of one field after another, and sums up how its time grows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from gentune.backends.kernels import Kernel
from gentune.formats.curves.target import load_target
from gentune.formats.plan import plan_text
from gentune.formats.shipped import complete_plan
from gentune.measure.candidates import Setup, field_items
from gentune.measure.jobs import Job, Selection, Site
from gentune.measure.limits import race_with_limits
from gentune.measure.results import Product, SweptField
from gentune.plan import Plan
from gentune.reference import poly
from gentune.search.kernel import FEWEST_BUILDS, tune_kernel
from gentune.search.session import Deadline, Session
from gentune.toolchain.race import Harness
from gentune.toolchain.workloads import Workload

_SMALLEST_FITTED = 64  # below one word, neither back end follows its power law


@dataclass(frozen=True)
class TunedField:
    figures: SweptField
    plan: str


class Fit(NamedTuple):
    """cycles = factor * m^exponent, for m from `first` to `last`."""

    factor: float
    exponent: float
    first: int
    last: int


class Lead(NamedTuple):
    """The back end that is fastest at every measured size from `first` to `last`."""

    backend: str
    first: int
    last: int


class SweepField(Job[TunedField]):
    def __init__(self, degree: int, selection: Selection, budget: float, command: str) -> None:
        self.label, self.selection = f"gf2_{degree}", selection
        self.budget, self.command = budget, command
        self.key = repr((self.label, selection, budget))

    def run(self, site: Site) -> TunedField:
        deadline, target = Deadline.after(self.budget), load_target(self.label)
        kernels = self.selection.kernels(target, site.machine)
        if not self.selection.isas:  # a one-lane kernel is tuned for latency, which is not drawn
            kernels = [kernel for kernel in kernels if kernel.lanes == _widest(kernels, kernel)]
        harness = Harness(site.machine, site.folder)
        session = Session(harness, site.cache, lambda text: site.progress(f"{self.label}: {text}"))
        plan, one_build = complete_plan(Plan(target, {}), kernels), session.build_seconds(target)
        seconds = min(1, self.budget / 8)
        searching = Deadline(deadline.at - seconds - 2 * one_build)
        entries, searched = dict(plan.kernels), []
        for done, kernel in enumerate(kernels):
            turn = searching.share(1 / (len(kernels) - done))
            if turn.left > FEWEST_BUILDS * one_build:
                searched.append(kernel)
                entry = tune_kernel(session, plan, kernel, turn)
                cpu = site.machine.cpu
                entries[kernel.name] = entry.tuned_on(cpu, {})
            else:
                site.notify(
                    f"note: where --budget is too short for a search on {kernel.name}, "
                    "the plan that `emit` would use is timed"
                )
        plan = replace(plan, kernels=entries)
        products = _time_products(Setup(harness, plan, kernels, site.notify), searched, seconds)
        modulus = poly.to_text(target.field.modulus)
        figures = SweptField(site.origin(self.command), target.field.degree, modulus, products)
        return TunedField(figures, plan_text(plan))


def _widest(kernels: Sequence[Kernel], like: Kernel) -> int:
    return max(kernel.lanes for kernel in kernels if kernel.backend is like.backend)


def _time_products(setup: Setup, searched: Sequence[Kernel], seconds: float) -> tuple[Product, ...]:
    """The winners and the probes of their limits, in one race."""
    target, kernels = setup.plan.target, setup.kernels
    workloads = [Workload("block_mul", k.name, field_items(target, k.lanes)) for k in kernels]
    figures, notes = race_with_limits(setup, setup.candidates("swept", workloads), seconds)
    return tuple(
        Product(
            *(kernel.name, kernel.backend.name, note.plan, kernel in searched),
            *(figure.cycles, figure.median, note.limit),
            note.limit_cycles and round(note.limit_cycles, 4),
        )
        for kernel, figure, note in zip(kernels, figures, notes, strict=True)
    )


def fit(cycles: Mapping[int, float]) -> Fit | None:
    """Least squares on logarithmic axes, through three sizes or more."""
    sizes = sorted(m for m in cycles if m >= _SMALLEST_FITTED)
    sizes = sizes if len(sizes) >= 3 else sorted(cycles)
    if len(sizes) < 3:
        return None
    exponent, offset = np.polyfit(np.log(sizes), np.log([cycles[m] for m in sizes]), 1)
    return Fit(float(np.exp(offset)), float(exponent), sizes[0], sizes[-1])


def leads(fields: Iterable[SweptField]) -> list[Lead]:
    """In order of size, on one machine. A crossover lies between each and the next."""
    winners = [
        (min(field.products, key=lambda product: product.cycles).backend, field.degree)
        for field in sorted(fields, key=lambda field: field.degree)
        if len({product.backend for product in field.products}) > 1
    ]
    runs = ((name, [m for _, m in run]) for name, run in groupby(winners, key=lambda w: w[0]))
    return [Lead(name, sizes[0], sizes[-1]) for name, sizes in runs]
