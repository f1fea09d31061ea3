"""The command `tune`."""

import math
import shlex
import tempfile
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from gentune.api.console import notify, progress
from gentune.api.kernels import named_kernels
from gentune.api.lab import open_lab, selection
from gentune.api.output import bundle_folder, bundle_group
from gentune.api.plans import chosen_prefix, load_target_or_plan, with_options
from gentune.api.requests import (
    DEFAULT_BUDGET,
    Tune,
)
from gentune.api.timing import kernels_to_time, timeable_kernels
from gentune.backends.kernels import Kernel
from gentune.codegen.bundle import Options, make_bundle
from gentune.codegen.folder import Folder, write_file
from gentune.codegen.link import Files
from gentune.codegen.selection import selected
from gentune.errors import InputError, ToolError
from gentune.families.registry import family_of
from gentune.formats.shipped import complete_plan
from gentune.formats.strategy import forced_steps, with_strategy
from gentune.isa.cpus import CORES
from gentune.measure.jobs import folder_names
from gentune.measure.tuning import TuneTarget, run_on, selftest_on
from gentune.plan import Plan
from gentune.reports.ranking import ranking_files
from gentune.reports.summary import COLUMNS, print_summary, summary_json
from gentune.search import simulated, tuner
from gentune.search.cache import Measurements
from gentune.search.session import Deadline, Exhaustive, Session
from gentune.search.tuner import Outcome
from gentune.toolchain.machine import Machine
from gentune.toolchain.selftest import run_selftest
from gentune.toolchain.simulation.machine import chosen_machine, harness_for
from gentune.toolchain.temporary import temporary_directory

_RANKING = "ranking"


def tune(request: Tune) -> None:
    exhaustive = _exhaustive(request)
    budget = request.budget or (math.inf if exhaustive else DEFAULT_BUDGET)
    deadline = Deadline.after(budget)
    given = with_options(load_target_or_plan(request.target), request)
    if request.isa or request.backend or request.kernels:
        among = family_of(given.target).select_kernels(request.isa, request.backend)
        named = named_kernels(request, given, among)
        given = replace(given, selection=tuple(kernel.name for kernel in named))
    prefix, forced = chosen_prefix(request, given), forced_steps(request.strategy)
    among = family_of(given.target).select_kernels(request.isa, request.backend)
    with_strategy(given, forced, selected(given, among))  # refuses early what cannot be done
    if request.scheduler is not None:
        job = TuneTarget(given, selection(request), exhaustive, forced, budget, prefix)
        _tune_on_cluster(request, job)
        return
    machine = _machine(request)

    if machine is None or machine.emulator or request.estimate:
        folder = _checked_folder(request, request.output, prefix, given, [])
        outcome = _estimate(request, given, machine)
    else:
        words = ["gen-tune", "tune", request.target, "--isa", ",".join(request.isa)]
        command, output = shlex.join(words), shlex.join(["-o", str(request.output)])
        measure, estimate = f"{command} {output}", f"{command} --estimate {output}"
        timed = timeable_kernels(machine, request, family_of(given.target), measure, estimate)
        runnable = selected(given, timed)
        timed = kernels_to_time(machine, given, runnable)
        if given.is_small and not request.simulate:  # one is timed, and the others stand behind it
            given = complete_plan(given, runnable)
        folder = _checked_folder(request, request.output, prefix, given, timed)
        notify(f"tuning {given.target.name} on {machine.cpu} with {machine.compiler.version}")
        with temporary_directory({}) as home, progress() as report:
            harness, cache = harness_for(machine, home), Measurements(machine, notify)
            session = Session(harness, cache, report, exhaustive, forced)
            if request.simulate:
                outcome = simulated.tune(session, given, timed, deadline, request.simulate)
            else:
                outcome = tuner.tune(session, given, timed, deadline, prefix)
    _deliver(folder, prefix, outcome, machine.cpu if machine else "", partial(_selftest, machine))


def _tune_on_cluster(request: Tune, job: TuneTarget) -> None:
    """A bundle for each model of machine, which one of its hosts tunes and one tests."""
    if request.estimate or request.simulate:
        other = "--estimate" if request.estimate else "--simulate"
        raise InputError(f"--scheduler times on its workers, and {other} times none.", "Drop one.")
    kernels = family_of(job.given.target).select_kernels(request.isa, request.backend)
    with open_lab(request) as lab:
        folders = {
            model: _checked_folder(request, request.output / name, job.prefix, job.given, kernels)
            for model, name in folder_names(lab.models).items()
        }
        for model, outcome in run_on(lab, lab.models, job).items():
            print(model)
            selftest = partial(selftest_on, lab, model)
            _deliver(folders[model], job.prefix, outcome, model.cpu, selftest)


def _checked_folder(
    request: Tune, path: Path, prefix: str, given: Plan, timed: Sequence[Kernel]
) -> Folder:
    """All that can be refused before the search."""
    folder = bundle_folder(request, path, given, [kernel.name for kernel in timed])
    reports = [f"{_RANKING}.{end}" for end in ("csv", "gp", "svg", "png", "pdf")]
    folder.check(_RANKING, [*reports, "summary.json"])
    own = [f"{prefix}.h", f"{prefix}.c", "example/example.c", "selftest/selftest.c"]
    folder.check(bundle_group(prefix), ["plan.json", "CMakeLists.txt", "LICENSE.txt", *own])
    return folder


def _deliver(
    folder: Folder, prefix: str, outcome: Outcome, cpu: str, selftest: Callable[[Files], list[str]]
) -> None:
    kernels = tuner.bundled_kernels(outcome.plan)
    plan = complete_plan(outcome.plan, kernels)
    files = make_bundle(plan, Options.of(plan, prefix, kernels)).files
    passed = selftest(files)
    ranking = ranking_files(outcome, f"{plan.target.name} on {cpu}", notify)
    ranking["summary.json"] = summary_json(outcome, cpu)
    try:
        folder.write({bundle_group(prefix): files, _RANKING: ranking}, notify)
    except InputError as failure:
        rescued = Path(tempfile.mkdtemp(prefix="gen-tune-")) / "plan.json"
        write_file(rescued, files["plan.json"])
        raise InputError(failure.cause, f"{failure.hint}\nThe plan is kept as {rescued}.") from None
    if outcome.leading:
        print_summary(outcome)
    origin = "estimated by the cost model, not timed"
    lines = [f"timed {len(outcome.rows):,} candidates" if outcome.leading else origin]
    if core := next(
        (plan.kernels[x].measured_on for x in outcome.leading if plan.kernels[x].is_simulated), None
    ):
        lines = [f"counted the {CORES[core].unit} of {len(outcome.rows):,} candidates on {cpu}"]
    lines[0] += f"; the self-test passed on {', '.join(passed)}" if passed else ""
    if untested := [kernel.name for kernel in kernels if kernel.name not in passed]:
        lines.append(f"not self-tested, as they cannot run here: {', '.join(untested)}")
    for line in lines:
        print(textwrap.fill(line, COLUMNS, subsequent_indent="  ", break_on_hyphens=False))
    print(f"wrote {folder.path / prefix}.h and {len(files) + len(ranking) + 1} more files")


def _machine(request: Tune) -> Machine | None:
    """An estimate needs none, unless a runner was asked for."""
    try:
        return chosen_machine(request.cc, request.runner, request.simulate)
    except ToolError as failure:
        if request.runner or request.simulate or not request.estimate:
            raise
        notify(f"warning: the bundle cannot be self-tested: {failure}")
        return None


def _estimate(request: Tune, given: Plan, machine: Machine | None) -> Outcome:
    kernels = family_of(given.target).select_kernels(request.isa, request.backend)
    if machine and not request.isa and not given.selection:
        kernels = list(filter(machine.runs, kernels))
    kernels = selected(given, kernels)
    if machine and machine.emulator:
        notify(f"note: programs run under an emulator ({machine.emulator}), so nothing is timed")
    notify(f"estimating {given.target.name} with the cost model")
    return tuner.estimate(given, kernels, forced_steps(request.strategy))


def _selftest(machine: Machine | None, files: Files) -> list[str]:
    if machine is None:
        return []
    with progress() as report, temporary_directory(files) as bundle:
        report("testing the bundle")
        return run_selftest(bundle, machine)


def _exhaustive(request: Tune) -> Exhaustive | None:
    if request.exhaustive and request.estimate:
        raise InputError("--exhaustive times strategies, and --estimate times none.", "Drop one.")
    if request.exhaustive:
        return Exhaustive(request.mixed, not request.no_threshold)
    if request.mixed or request.no_threshold:
        raise InputError("--mixed and --no-threshold lift filters of --exhaustive.", "Add it.")
    return None
