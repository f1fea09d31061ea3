"""The space of one kernel's entries, each timed as it will ship, by its public functions."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from gentune.backends.backend import Choices
from gentune.backends.kernels import Kernel
from gentune.backends.modelled import handicap
from gentune.codegen.bundle import Bundle, Options, make_bundle
from gentune.families.registry import family_of
from gentune.plan import FIXED, VARIABLE, KernelPlan, Method, Plan
from gentune.reference.target import Target
from gentune.search.gain import Gain, gains
from gentune.search.planner import Space, explore
from gentune.search.session import Deadline, Row, Session
from gentune.toolchain.race import Case, digest
from gentune.toolchain.workloads import Workload, build_bundles, workload_cases

TIMED_BY = {VARIABLE: "point_mul", FIXED: "public_key"}
_MULTIPLIED = 64  # points, which are enough to hide their inversion
_ON_ROWS = {"field_matmul": 16384, "field_axpy": 8192}  # with the bytes of a row
_CHOICES, _INLINE, _VARIANT = "choices", "inline", "variant"
_HANDICAPS = {"affine": 1.1}  # it is timed on a full group, and is far slower on fewer items
_LEAST_GAINS = {_INLINE: 1.02}  # inlining costs compile time, and outlining risks other functions


class Trial(NamedTuple):
    """What differs from the kernel's present entry. A None leaves that decision as it is."""

    choices: str | None = None  # as JSON
    variable_base: Method | None = None
    fixed_base: Method | None = None
    inline: tuple[str, ...] | None = None
    variant: tuple[str, str] | None = None  # a formula, and which of its variants


def main_functions(target: Target, kernel: Kernel) -> list[str]:
    """Those by which it is judged. Its gain is that of the first."""
    if kernel.backend.name == "shuffle":
        return list(_ON_ROWS)
    roles = family_of(target).roles
    return [op for role, op in TIMED_BY.items() if role in roles] or ["block_mul", "block_inv"]


def main_workloads(target: Target, bundle: Bundle, kernel: Kernel) -> list[Workload]:
    """A wide kernel serves batches, and only a full group shows what sharing inversions gains."""
    (source,) = (source for source in bundle.kernels if source.kernel is kernel)
    group = kernel.lanes * (source.group if kernel.lanes > 1 else 1)
    many = min(group, max(kernel.lanes, _MULTIPLIED))
    counts = {"point_mul": many, "block_mul": max(kernel.lanes, 64)}
    counts |= {op: size // target.field.byte_length for op, size in _ON_ROWS.items()}
    functions = main_functions(target, kernel)
    return [Workload(op, kernel.name, counts.get(op, group)) for op in functions]


class Trials(Space[Trial]):
    """Each trial changes one decision, and races the present entry."""

    first_race, largest_race, race_seconds = 4, 8, 0.6

    def __init__(self, session: Session, plan: Plan, kernel: Kernel) -> None:
        self.session, self.plan, self.kernel = session, plan, kernel
        self.target, self.family = plan.target, family_of(plan.target)
        self.entry, self.functions = plan.kernels[kernel.name], main_functions(plan.target, kernel)
        self.waiting: list[Trial] = []
        self.speeds: dict[Trial, dict[str, float]] = {}  # over the present entry's, by function
        self._built: dict[Trial, tuple[list[Path], list[Case], list[Workload]]] = {}

    def race(self, trials: Sequence[Trial], deadline: Deadline) -> None:
        builds = deadline.left / self.session.build_seconds(self.target)
        self.waiting, self.first_race = list(trials), int(max(1, min(4, builds - 1)))
        explore(self, [Trial()], deadline)

    def moves(self, ranked: Sequence[Trial], deadline: Deadline) -> Sequence[Trial]:
        return self.waiting

    def leaders(self, ranked: Sequence[Trial]) -> Sequence[Trial]:
        return list(dict.fromkeys([Trial(), ranked[0]]))

    def rank(self, candidates: Sequence[Trial], seconds: float) -> list[Trial]:
        self.session.progress(f"{self.kernel.name}: finalists, by {' and '.join(self.functions)}")
        objects = self._build(candidates)
        cases = [case for trial in candidates for case in self._built[trial][1]]
        timings = iter(self.session.harness.race(objects, cases, seconds))
        cycles: dict[Trial, dict[str, float]] = {}
        for trial in candidates:
            each = {w.operation: next(timings).per(w.n) for w in self._built[trial][2]}
            cycles[trial] = {op: timing.cycles for op, timing in each.items()}
            self.speeds[trial] = {op: cycles[Trial()][op] / cycles[trial][op] for op in each}
            for stage, op, name in self._labels(trial):
                size = self.target.field.degree
                self.session.record(Row(self.kernel.name, stage, size, name, each[op]))
        return sorted(candidates, key=lambda trial: -geometric_mean(self.speeds[trial].values()))

    def of_choices(self, finalists: Sequence[Choices]) -> list[Trial]:
        return [Trial(json.dumps(each)) for each in finalists if each != self.entry.choices]

    def of_other_decisions(self) -> Iterator[Trial]:
        """Variants; methods, two at a time as each function shows only one; then inlining."""
        for name, variants in self.family.variant_candidates(self.plan, self.kernel).items():
            yield from (Trial(variant=(name, other)) for other in variants[1:])
        columns = {
            role: self.family.method_candidates(self.plan, self.kernel, role)[1:]
            for role in self.family.roles
        }
        points = columns.get(VARIABLE, [])
        combs = [method for method in columns.get(FIXED, []) if self._leaves_room(method)]
        for point, comb in zip_longest(points, combs):
            yield Trial(variable_base=point, fixed_base=comb)
        for inline in self.family.inline_candidates(self.plan, self.kernel):
            if inline != self.entry.inline:
                yield Trial(inline=inline)

    def best(self) -> Trial:
        """The best value of each decision, by the functions that it bears on."""
        chosen = {}
        for decision in Trial._fields:
            speeds = {
                getattr(trial, decision): self._merit(trial, decision)
                for trial in self.speeds
                if getattr(trial, decision) is not None
            }
            value = max(speeds, key=speeds.__getitem__, default=None)
            if speeds.get(value, 0) > _LEAST_GAINS.get(decision, 1.005):
                chosen[decision] = value
        return Trial(**chosen)

    def confirmed(self, trial: Trial, deadline: Deadline) -> KernelPlan:
        """The trial's entry if it clearly beats the present one, and loses nothing."""
        if trial == Trial():
            return self.entry
        self.session.progress(f"{self.kernel.name}: confirming the winner")
        objects = self._build([Trial(), trial])
        pairs = list(zip(self._built[Trial()][1], self._built[trial][1], strict=True))
        found = gains(self.session.harness, objects, pairs, min(1, deadline.left), deadline)
        return self.entry_of(trial) if is_better(found) else self.entry

    def entry_of(self, trial: Trial) -> KernelPlan:
        """Its methods are spelt out, since the usual ones depend on the choices."""
        methods = self.family.kernel_methods(self.plan, self.kernel)
        return replace(
            self.entry,
            choices=json.loads(trial.choices) if trial.choices else self.entry.choices,
            methods={role: getattr(trial, role) or method for role, method in methods.items()},
            inline=self.entry.inline if trial.inline is None else trial.inline,
            variants={**self.entry.variants, **dict([trial.variant] if trial.variant else [])},
        )

    def _merit(self, trial: Trial, decision: str) -> float:
        speeds = self.speeds[trial]
        if decision in TIMED_BY:
            return speeds[TIMED_BY[decision]] / _HANDICAPS.get(getattr(trial, decision).name, 1)
        burden = handicap(self.entry_of(trial).choices) / handicap(self.entry.choices)
        return geometric_mean(speeds.values()) / burden

    def _labels(self, trial: Trial) -> Iterator[tuple[str, str, str]]:
        """For each decision that it tries: the stage, the function that shows it, and its name."""
        entry, first = self.entry_of(trial), self.functions[0]
        tried = {key for key, x in trial._asdict().items() if x is not None or trial == Trial()}
        if _CHOICES in tried:
            yield first, first, self.kernel.backend.describe(self.target.field, entry.choices)
        for role in tried.intersection(entry.methods):
            yield f"{TIMED_BY[role]} method", TIMED_BY[role], str(entry.methods[role])
        if _VARIANT in tried:
            for name, each in self.family.variant_candidates(
                self._with(entry), self.kernel
            ).items():
                if not trial.variant or trial.variant[0] == name:
                    shown = self._showing(name)
                    yield f"{shown} {name}", shown, each[0]
        if _INLINE in tried and self.family.inline_candidates(self.plan, self.kernel):
            name = "as usual" if entry.inline is None else f"in {len(entry.inline)} formulas"
            yield f"{first} inlining", first, name

    def _showing(self, formula: str) -> str:
        """The function that a variant of the formula bears on most."""
        is_fixed = formula == "generator_step" or not self.target.curve
        return self.functions[-1 if is_fixed else 0]

    def _build(self, trials: Sequence[Trial]) -> list[Path]:
        bundles = {trial: self._bundle(trial) for trial in trials if trial not in self._built}
        build_bundles(self.session.harness, bundles.values())
        for trial, bundle in bundles.items():
            workloads = main_workloads(self.target, bundle, self.kernel)
            self._built[trial] = *workload_cases(self.session.harness, bundle, workloads), workloads
        return [path for trial in trials for path in self._built[trial][0]]

    def _bundle(self, trial: Trial) -> Bundle:
        """The kernel alone, with the share of table bytes that it would get in the bundle."""
        entry = self.entry_of(trial)
        whole, kernels = self._with(entry), map(self.family.kernels.__getitem__, self.plan.kernels)
        tables = {(k.backend, self.family.kernel_methods(whole, k).get(FIXED)) for k in kernels}
        alone = Plan(self.target, {self.kernel.name: entry}, None, whole.table_bytes // len(tables))
        if whole.is_small:  # its methods are not the entry's
            alone = replace(alone, method=whole.method, profile=whole.profile)
        prefix = "t" + digest(self.kernel.name, repr(trial))
        return make_bundle(alone, Options(prefix, [self.kernel], self.functions))

    def _with(self, entry: KernelPlan) -> Plan:
        return replace(self.plan, kernels={**self.plan.kernels, self.kernel.name: entry})

    def _leaves_room(self, comb: Method) -> bool:
        """Whether the other kernels keep their speed, though a table of its own shrinks theirs."""
        kernels = [self.family.kernels[name] for name in self.plan.kernels]

        def modelled(plan: Plan) -> dict[tuple[Kernel, Method], int]:
            bare = replace(plan, kernels={k: replace(x, costs={}) for k, x in plan.kernels.items()})
            costs = self.family.costs(bare, kernels, [FIXED], plan.order)
            combs = {k: self.family.kernel_methods(plan, k)[FIXED] for k in kernels}
            return {(k, combs[k]): costs[k][0].block for k in kernels}

        before = modelled(self.plan)
        after = modelled(self._with(self.entry_of(Trial(fixed_base=comb))))
        return all(after.get(key, 0) <= 1.015 * cycles for key, cycles in before.items())


def is_better(found: Sequence[Gain]) -> bool:
    return any(gain.is_win for gain in found) and not any(gain.is_loss for gain in found)
