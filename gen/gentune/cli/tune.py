"""The command `tune`."""

import math
import shlex
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from gentune.backends.kernels import ALL_KERNELS, Kernel, check_selection, select_kernels
from gentune.cli.console import notify, progress
from gentune.cli.lab import open_lab, selection
from gentune.cli.options import bundle_options, chosen_prefix, load_target_or_plan, with_methods
from gentune.cli.parser import DEFAULT_BUDGET
from gentune.emit.bundle import make_bundle
from gentune.emit.folder import check_writable, write_files
from gentune.emit.includes import Files
from gentune.errors import InputError, ToolError
from gentune.plans.plan import Plan
from gentune.reports.ranking import print_winners, ranking_files
from gentune.research.jobs import folder_names
from gentune.research.tuning import TuneTarget, run_on, selftest_on
from gentune.toolchain.machine import Machine, find_machine
from gentune.toolchain.race import Track
from gentune.toolchain.selftest import run_selftest
from gentune.toolchain.workshop import workshop
from gentune.tune import tuner
from gentune.tune.cache import Measurements
from gentune.tune.session import Deadline, Exhaustive, Row, Session


def tune(arguments: Namespace) -> None:
    exhaustive = _exhaustive(arguments)
    budget = arguments.budget or (math.inf if exhaustive else DEFAULT_BUDGET)
    deadline = Deadline.after(budget)
    given = with_methods(load_target_or_plan(arguments.target), arguments)
    prefix = chosen_prefix(arguments, given)
    check_writable(arguments.output)
    if arguments.scheduler is not None:
        _tune_on_cluster(
            arguments, prefix, TuneTarget(given, selection(arguments), exhaustive, budget)
        )
        return
    machine = _machine(arguments)

    rows: list[Row] = []
    if machine is None or machine.emulator or arguments.estimate:
        plan = _estimate(arguments, given, machine)
    else:
        words = ["gen-tune", "tune", arguments.target, "--isa", ",".join(arguments.isa)]
        command, output = shlex.join(words), shlex.join(["-o", str(arguments.output)])
        timed = timeable_kernels(
            machine,
            arguments,
            f"{command} {output}",
            f"{command} --estimate {output}",
            given.target.family,
        )
        plan, rows = _measure(given, timed, machine, exhaustive, deadline)

    selftest = partial(_selftest, machine)
    _deliver(
        arguments, arguments.output, prefix, plan, rows, machine.cpu if machine else "", selftest
    )


def _tune_on_cluster(arguments: Namespace, prefix: str, job: TuneTarget) -> None:
    """A bundle for each model of machine, which one of its hosts tunes and one tests."""
    if arguments.estimate:
        raise InputError(
            "--scheduler times on its workers, and --estimate times none.", "Drop one."
        )
    check_selection(arguments.isa, arguments.backend)
    with open_lab(arguments) as lab:
        names = folder_names(lab.models)
        for model, (plan, rows) in run_on(lab, lab.models, job).items():
            print(model)
            folder, selftest = arguments.output / names[model], partial(selftest_on, lab, model)
            _deliver(arguments, folder, prefix, plan, rows, model.cpu, selftest)


def _deliver(
    arguments: Namespace,
    folder: Path,
    prefix: str,
    plan: Plan,
    rows: Sequence[Row],
    cpu: str,
    selftest: Callable[[Files], list[str]],
) -> None:
    kernels = [kernel for kernel in ALL_KERNELS.values() if kernel.name in plan.kernels]
    files = make_bundle(plan, bundle_options(arguments, prefix, plan, kernels)).files
    passed = selftest(files)
    files |= ranking_files(rows, f"{plan.target.name} on {cpu}", notify)
    write_files(folder, files, prefix)
    print_winners(plan, rows)
    origin = f"timed {len(rows)} candidates" if rows else "estimated by the cost model, not timed"
    print(origin + (f"; the self-test passed on {', '.join(passed)}" if passed else ""))
    if untested := [kernel.name for kernel in kernels if kernel.name not in passed]:
        print(f"not self-tested, as they cannot run here: {', '.join(untested)}")
    print(f"wrote {folder / prefix}.h and {len(files) - 1} more files")


def timing_machine(machine: Machine) -> Machine:
    if machine.emulator:
        raise InputError(
            f"cannot time under an emulator ({machine.emulator}): its timings would mislead.",
            'Run on real hardware, here or with --runner "ssh HOST".',
        )
    return machine


def timeable_kernels(
    machine: Machine, arguments: Namespace, measure: str, estimate: str = "", family: str = "binary"
) -> list[Kernel]:
    """The chosen kernels that the machine runs. Each instruction set named must give one.

    `measure` and `estimate` are the commands to suggest otherwise.
    """
    chosen = select_kernels(arguments.isa, arguments.backend, family=family)
    kernels = list(filter(machine.runs, chosen))
    if all("portable" in kernel.isa.names for kernel in select_kernels(family=family)):
        return kernels  # they serve every instruction set
    for name in arguments.isa:
        # A name also selects older kernels as fallbacks, but those alone do not satisfy it.
        exact = [kernel for kernel in select_kernels() if kernel.isa.name == name]
        meant = exact or [kernel for kernel in select_kernels() if name in kernel.isa.names]
        usable = any(name in kernel.isa.names for kernel in kernels)
        if name == "all" or (usable and any(kernel in machine.kernels for kernel in meant)):
            continue
        home = meant[0].isa.architecture
        if not any(name in kernel.isa.names for kernel in chosen):
            raise InputError(f"the chosen back ends have no {name} kernel.", "Drop --backend.")
        if home in machine.architecture:
            cause, where = f"{machine.cpu} or its compiler lacks them", "a machine that has them"
        else:
            cause = f"this CPU is {machine.architecture}, and emulated timings would mislead"
            where = f"{'an' if home[0] in 'Ax' else 'a'} {home} machine"
        steps = {f"To measure, run on {where}:": measure, "To choose by operation count:": estimate}
        width = max(map(len, steps))
        raise InputError(
            f"cannot time {name} kernels here: {cause}.",
            "\n".join(f"{step:{width}}  {command}" for step, command in steps.items() if command),
        )
    return kernels


def _machine(arguments: Namespace) -> Machine | None:
    """An estimate needs none, unless a runner was asked for."""
    try:
        return find_machine(arguments.cc, arguments.runner)
    except ToolError as failure:
        if arguments.runner or not arguments.estimate:
            raise
        notify(f"warning: the bundle cannot be self-tested: {failure}")
        return None


def _estimate(arguments: Namespace, given: Plan, machine: Machine | None) -> Plan:
    kernels = select_kernels(arguments.isa, arguments.backend, family=given.target.family)
    if machine and not arguments.isa:
        kernels = list(filter(machine.runs, kernels))
    if machine and machine.emulator:
        notify(f"note: programs run under an emulator ({machine.emulator}), so nothing is timed")
    notify(f"estimating {given.target.name} with the cost model")
    return tuner.estimate(given, kernels)


def _measure(
    given: Plan,
    kernels: Sequence[Kernel],
    machine: Machine,
    exhaustive: Exhaustive | None,
    deadline: Deadline,
) -> tuple[Plan, list[Row]]:
    notify(f"tuning {given.target.name} on {machine.cpu} with {machine.compiler.version}")
    with workshop({}) as folder, progress() as report:
        session = Session(Track(machine, folder), Measurements(machine, notify), report, exhaustive)
        return tuner.tune(session, given, kernels, deadline), list(session.rows.values())


def _selftest(machine: Machine | None, files: Files) -> list[str]:
    if machine is None:
        return []
    with progress() as report, workshop(files) as bundle:
        report("testing the bundle")
        return run_selftest(bundle, machine)


def _exhaustive(arguments: Namespace) -> Exhaustive | None:
    if arguments.exhaustive and arguments.estimate:
        raise InputError("--exhaustive times strategies, and --estimate times none.", "Drop one.")
    if arguments.exhaustive:
        return Exhaustive(arguments.mixed, not arguments.no_threshold)
    if arguments.mixed or arguments.no_threshold:
        raise InputError("--mixed and --no-threshold lift filters of --exhaustive.", "Add it.")
    return None
