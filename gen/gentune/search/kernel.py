"""Tunes one kernel: its representation, its field's finalists, and then its whole entry."""

import json
from typing import Any

from gentune.backends.backend import Choices
from gentune.backends.bitsliced.forced import Forced
from gentune.backends.kernels import Kernel
from gentune.backends.modelled import forced_choices, modelled_in, representations
from gentune.backends.representation import KEY, representation
from gentune.families.registry import family_of
from gentune.plan import KernelPlan, Plan
from gentune.reference.field import Field
from gentune.search import bitsliced, clmul, prime, shuffle
from gentune.search.planner import in_turn
from gentune.search.session import Deadline, Session
from gentune.search.trials import Trials

# Each back end's search offers `finalists` and `estimate`.
_SEARCHES = {"bitsliced": bitsliced, "clmul": clmul, "prime": prime, "shuffle": shuffle}
FEWEST_BUILDS = 4  # whose time a kernel's turn must hold, for a real choice


def tune_kernel(session: Session, plan: Plan, kernel: Kernel, turn: Deadline) -> KernelPlan:
    """The plan's own entry, unless another clearly beats it."""
    trials, build = Trials(session, plan, kernel), session.build_seconds(plan.target)
    others = list(trials.of_other_decisions())
    trying = turn.less(min(turn.left / 5, 1 + build))
    search = trying.less(min(trying.left / 2, 2 + (4 + len(others)) * build))

    choices = in_best_representation(trials, search.share(0.4))
    field, basis = _field_of(plan, choices)
    found = _SEARCHES[kernel.backend.name].finalists(session, kernel, field, choices, search)
    finalists = trials.of_choices([{**each, **basis} for each in found])
    trials.race(
        list(in_turn(others, finalists) if plan.target.formulas else in_turn(finalists, others)),
        trying,
    )
    return trials.confirmed(trials.best(), turn)


def estimate_kernel(plan: Plan, kernel: Kernel, forced: Forced) -> KernelPlan:
    """The cost model's entry, with more effort than `emit` spends on one."""
    choices = family_of(plan.target).default_choices(kernel)
    choices = forced_choices(plan.target, kernel, choices, forced)
    field, basis = _field_of(plan, choices)
    return KernelPlan({**_SEARCHES[kernel.backend.name].estimate(kernel, field, choices), **basis})


def _field_of(plan: Plan, choices: Choices) -> tuple[Any, Choices]:
    """That which the back end is given, and the choice that says so."""
    if KEY not in choices:
        return plan.target.field, {}
    return representation(plan.target.field, choices).inner, {KEY: choices[KEY]}


def in_best_representation(trials: Trials, deadline: Deadline) -> Choices:
    """The entry's choices, or else the cost model's in a representation that beat them."""
    target, kernel, own = trials.target, trials.kernel, trials.entry.choices
    build = trials.session.build_seconds(target)
    if not isinstance(target.field, Field) or deadline.left < 2 * build:
        return own
    candidates = representations(target, kernel, deadline.left, search=True)
    rivals = [modelled_in(kernel, x) for x in candidates if x != representation(target.field, own)]
    rivals = [forced_choices(target, kernel, each, trials.session.forced) for each in rivals]
    trials.race(trials.of_choices(rivals), deadline)
    return json.loads(best) if (best := trials.best().choices) else own
