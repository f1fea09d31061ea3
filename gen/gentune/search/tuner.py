"""Tunes a bundle within one budget: the untuned one is built first, and defends its place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from gentune.backends.bitsliced.forced import Forced
from gentune.backends.kernels import ALL_KERNELS, Kernel
from gentune.codegen.bundle import Bundle, Options, make_bundle
from gentune.formats.shipped import complete_plan
from gentune.formats.strategy import with_strategy
from gentune.plan import FIXED, VARIABLE, Plan
from gentune.search.costs import Routes, with_measured_costs
from gentune.search.gain import Gain
from gentune.search.kernel import FEWEST_BUILDS, estimate_kernel, tune_kernel
from gentune.search.last_race import LastRace
from gentune.search.session import Deadline, Row, Session, now
from gentune.toolchain.process import usable_cores
from gentune.toolchain.race import digest
from gentune.toolchain.workloads import Workload, build_bundles

_USED, _WIDE, _OTHER = 6, 5, 1  # shares of the budget
_WIDE_BITS = 256
_ON_FIELDS = ["block_mul", "field_mul", "field_matmul"]


@dataclass(frozen=True)
class Outcome:
    untuned: Plan
    plan: Plan
    rows: Sequence[Row] = ()
    leading: Sequence[str] = ()  # the kernels that a default context uses, and others in a search
    searched: Sequence[str] = ()  # those for which the budget allowed a real choice
    gains: Mapping[Workload, Gain] = field(default_factory=dict)


def bundled_kernels(plan: Plan) -> list[Kernel]:
    return [k for k in ALL_KERNELS.values() if k.name in (plan.selection or plan.kernels)]


def tune(
    session: Session, given: Plan, kernels: Sequence[Kernel], deadline: Deadline, prefix: str
) -> Outcome:
    """It leaves time to write and test the bundle, which under that prefix is already compiled.

    The given plan's entries for other kernels stay as they are.
    """
    untuned = complete_plan(given, kernels)
    bundled = bundled_kernels(untuned)
    untuned = complete_plan(with_strategy(untuned, session.forced, bundled), bundled)
    harness = session.harness
    build = session.build_seconds(untuned.target)
    whole = build * (1 + len(kernels) / usable_cores()) * (1 if untuned.target.curve else 0.5)
    is_short = deadline.left < 4 * whole + FEWEST_BUILDS * build

    def built(plan: Plan, name: str, uses_cache: bool = True) -> Bundle:
        session.progress("building the bundle")
        bundle = make_bundle(plan, Options(name, bundled))
        build_bundles(harness, [bundle], uses_cache)
        return bundle

    # These two steps recur at the end, so they show how much time to keep for it.
    started = now()
    bundle = built(untuned, prefix if is_short else "u" + digest(prefix), uses_cache=is_short)
    whole, started = now() - started, now()
    measured = with_measured_costs(session, untuned, bundle, kernels, deadline.left / 20)
    costing = now() - started

    usable = list(filter(harness.machine.prefers, kernels)) or kernels
    last = LastRace(session, untuned, bundle, measured, usable)
    weights = _weights(kernels, Routes(measured, bundled, usable), last.batch)
    leading = [kernel.name for kernel, weight in weights.items() if weight == _USED]
    if is_short:
        return Outcome(untuned, measured, leading=leading)

    # A repair can change the tables, and then every kernel is compiled again.
    delivery = deadline.less(1.5 + whole * (2.5 if given.single_header else 1.1))
    ending = 2.2 * whole + costing + 2 * last.seconds
    plan, searched = _search(session, measured, weights, delivery.less(ending))
    if last.changed(plan):
        plan = with_measured_costs(session, plan, built(plan, prefix), kernels, costing)
    found: dict[Workload, Gain] = {}
    while True:
        seconds = 0.6 * delivery.left  # the build is one that delivery is then spared
        found |= last.run(plan, built(plan, prefix), Deadline.after(seconds), found)
        if (repaired := last.repaired(plan, found)) == plan:
            break
        plan, found = repaired, last.unaffected(found, plan, repaired)
        if delivery.left < 0.4 * whole + last.seconds / 3:
            break
    rows = list(session.rows.values())
    return Outcome(untuned, plan, rows, list(dict.fromkeys(leading + searched)), searched, found)


def _search(
    session: Session, plan: Plan, weights: Mapping[Kernel, int], deadline: Deadline
) -> tuple[Plan, list[str]]:
    """The kernels that matter least give up their turns, until each turn allows a real choice."""
    least = FEWEST_BUILDS * session.build_seconds(plan.target)
    turns, searched = dict(weights), []
    while turns and deadline.left * min(turns.values()) < least * sum(turns.values()):
        turns.popitem()
    # The widest spaces come last, and take the time that the others leave.
    for kernel in sorted(turns, key=lambda k: (k.backend.name == "bitsliced", weights[k], k.lanes)):
        turn = deadline.share(turns[kernel] / sum(turns.values()))
        del turns[kernel]
        if turn.left > least / 2:
            entry = tune_kernel(session, plan, kernel, turn)
            plan = replace(plan, kernels={**plan.kernels, kernel.name: entry})
            searched.append(kernel.name)
    return plan, searched


def estimate(given: Plan, kernels: Sequence[Kernel], forced: Forced) -> Outcome:
    estimated = {kernel.name: estimate_kernel(given, kernel, forced) for kernel in kernels}
    given = with_strategy(given, forced, kernels)
    measured = {name: entry for name, entry in given.kernels.items() if entry.measured_on}
    return Outcome(given, replace(given, kernels={**given.kernels, **estimated, **measured}))


def leading_kernels(kernels: Sequence[Kernel]) -> list[Kernel]:
    """Each back end's widest kernel, and the best for one element."""
    backends = dict.fromkeys(kernel.backend for kernel in reversed(kernels))
    widest = [max((k for k in kernels if k.backend is x), key=lambda k: k.lanes) for x in backends]
    return list(dict.fromkeys(widest + [kernel for kernel in kernels if kernel.lanes == 1][:1]))


def _weights(kernels: Sequence[Kernel], routes: Routes, batch: int) -> dict[Kernel, int]:
    """In order of merit: those that this CPU uses, the wide ones, and those for lesser CPUs."""
    offered = next(iter(routes.costs.values()))
    routines = [name for name in (VARIABLE, FIXED) if name in offered] or _ON_FIELDS
    used = [routes.kernel(routine, n) for n in (batch, 1) for routine in routines]
    # A bitsliced kernel takes a single item only for want of a better one.
    weights = {k: _USED for k in used if k.lanes == 1 or k in used[: len(routines)]}
    widest = [kernel for kernel in leading_kernels(kernels) if kernel.lanes > 1]
    wide = [k for k in kernels if k.isa.bits >= _WIDE_BITS and k.lanes > 1]
    for weight, others in ((_WIDE, widest + wide), (_OTHER, kernels)):
        weights |= {kernel: weight for kernel in others if kernel not in weights}
    return weights
