"""Tunes for a simulated core, where a count needs no second run and a batch would take minutes."""

from collections.abc import Sequence
from dataclasses import replace

from gentune.backends.kernels import Kernel
from gentune.codegen.bundle import Options, make_bundle
from gentune.formats.shipped import complete_plan
from gentune.formats.strategy import with_strategy
from gentune.plan import Plan
from gentune.search.gain import Gain
from gentune.search.kernel import tune_kernel
from gentune.search.session import Deadline, Session
from gentune.search.trials import Trial, Trials, main_functions
from gentune.search.tuner import Outcome
from gentune.toolchain.race import digest
from gentune.toolchain.workloads import Workload, workload_cases


def tune(
    session: Session, given: Plan, kernels: Sequence[Kernel], deadline: Deadline, core: str
) -> Outcome:
    """The entries get no cycles: beside other kernels' from real CPUs, they would misroute."""
    untuned = with_strategy(complete_plan(given, kernels), session.forced, kernels)
    plan, gains, search = untuned, dict[Workload, Gain](), deadline.share(0.75)
    for i, kernel in enumerate(kernels):
        entry = tune_kernel(session, plan, kernel, search.share(1 / (len(kernels) - i)))
        # Its methods are spelt out, so that it keeps them beside any other kernels.
        plan = replace(plan, kernels={**plan.kernels, kernel.name: entry})
        entry = Trials(session, plan, kernel).entry_of(Trial()).tuned_on(core, {}, True)
        plan = replace(plan, kernels={**plan.kernels, kernel.name: entry})
        gains |= _gains(session, kernel, untuned, plan)
    names = [kernel.name for kernel in kernels]
    return Outcome(untuned, plan, list(session.rows.values()), names, names, gains)


def _gains(session: Session, kernel: Kernel, *plans: Plan) -> dict[Workload, Gain]:
    functions, harness = main_functions(plans[0].target, kernel), session.harness
    workloads, timings = [Workload(name, kernel.name, kernel.lanes) for name in functions], []
    for plan in plans:
        bundle = make_bundle(plan, Options("t" + digest(repr(plan.kernels)), [kernel], functions))
        timings.append(harness.race(*workload_cases(harness, bundle, workloads), 0))
    pairs = zip(workloads, *timings, strict=True)
    return {w: Gain.of([before], [after]).per(w.n) for w, before, after in pairs}
