"""The commands `compare`, `sweep` and `report`."""

from argparse import Namespace
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gentune.backends.kernels import select_kernels
from gentune.cli.console import notify
from gentune.cli.lab import command_line, open_lab, selection
from gentune.cli.options import load_target_or_plan, with_methods
from gentune.cli.tune import timeable_kernels, timing_machine
from gentune.emit.folder import check_writable
from gentune.emit.operations import ALL_OPERATIONS
from gentune.errors import InputError
from gentune.inputs.catalog import every_curve
from gentune.inputs.genus2 import instances
from gentune.inputs.messages import quoted
from gentune.inputs.validation import check_degree
from gentune.plans.plan import Plan
from gentune.reports import study
from gentune.research.compare import (
    ComparePrimeCurves,
    CompareTarget,
    Results,
    Settings,
    operations_for,
)
from gentune.research.jobs import Job, folder_names, machine_for
from gentune.research.journal import Journal
from gentune.research.results import COMPARISONS, SWEEPS, Format, R
from gentune.research.sweep import SweepField, TunedField
from gentune.toolchain.machine import Model


def compare(arguments: Namespace) -> None:
    plans = _named_plans(arguments)
    _check_setting(arguments, "compare", {plan.target.family for plan in plans.values()})
    settings = Settings(
        selection(arguments), tuple(arguments.ops), arguments.widths, arguments.seconds
    )
    command = command_line(arguments)
    own = [CompareTarget(name, plan, settings, command) for name, plan in plans.items()]
    ops = list(dict.fromkeys(op for job in own for op in job.ops))
    jobs: list[Job[Results]] = [*own]
    if any(ALL_OPERATIONS[op].needs_curve for op in ops):
        jobs.append(ComparePrimeCurves(ops, arguments.seconds, command))
    journal = Journal[Results](arguments.output / "compare-unfinished.jsonl", Results)
    with open_lab(arguments) as lab:
        results = [each for found in journal.complete(lab, jobs, notify) for each in found]
    study.write_study(arguments.output, study.comparison_files(results, notify), ["compare"])
    journal.path.unlink(missing_ok=True)
    study.print_comparisons(results)
    print(f"wrote {arguments.output / 'compare.html'}, with its data, tables and charts")


def sweep(arguments: Namespace) -> None:
    for span in arguments.sizes:
        check_degree(span[0])
        check_degree(span[-1])
    _check_setting(arguments, "sweep", ["binary"])
    sizes = sorted({m for span in arguments.sizes for m in (*span[:: arguments.step], span[-1])})
    command = command_line(arguments)
    jobs = [SweepField(m, selection(arguments), arguments.budget, command) for m in sizes]
    journal = Journal(arguments.output / "sweep-progress.jsonl", TunedField)
    with open_lab(arguments) as lab:
        notify(f"sweeping {len(sizes)} sizes, with up to {arguments.budget:g} s for each")
        tuned = journal.complete(lab, jobs, notify)
    results = [each.figures for each in tuned]
    files = study.sweep_files(results, notify)
    models = [Model(each.origin.cpu, each.origin.compiler) for each in results]
    names = folder_names(models)
    for model, each in zip(models, tuned, strict=True):
        folder = "-".join(filter(None, ["plans", names[model]]))
        files[f"{folder}/gf2_{each.figures.degree}.json"] = each.plan
    study.write_study(arguments.output, files, ["sweep"])
    study.print_sweep(results)
    print(f"wrote {arguments.output / 'sweep.html'}, with its data, tables, charts and plans")


def report(arguments: Namespace) -> None:
    for folder in arguments.folders:
        if not any(map(Path.is_file, (folder / COMPARISONS.file, folder / SWEEPS.file))):
            raise InputError(
                f"{folder} holds neither {COMPARISONS.file} nor {SWEEPS.file}.",
                "Name folders that `gen-tune compare` or `gen-tune sweep` has finished.",
            )
    comparisons, fields = (_joined(COMPARISONS, arguments), _joined(SWEEPS, arguments))
    commands = ["compare"] * bool(comparisons) + ["sweep"] * bool(fields)
    check_writable(arguments.output)
    for command in commands:
        study.refuse_foreign(arguments.output, command)
    files = study.comparison_files(comparisons, notify) if comparisons else {}
    files |= study.sweep_files(fields, notify) if fields else {}
    study.write_study(arguments.output, files, commands)
    if comparisons:
        study.print_comparisons(comparisons)
    study.print_sweep(fields)
    for command in commands:
        print(f"wrote {arguments.output / command}.html, with its data, tables and charts")


def _joined(kind: Format[R], arguments: Namespace) -> list[R]:
    """A result that several folders hold counts once."""
    paths = (folder / kind.file for folder in arguments.folders)
    return list(dict.fromkeys(each for path in paths if path.is_file() for each in kind.read(path)))


def _check_setting(arguments: Namespace, command: str, families: Collection[str]) -> None:
    """All that can be refused before the long work."""
    for family in families:
        select_kernels(arguments.isa, arguments.backend, family=family)
    check_writable(arguments.output)
    study.refuse_foreign(arguments.output, command)
    if arguments.scheduler is None:
        machine = timing_machine(machine_for(arguments.cc, arguments.runner))
        for family in families:
            timeable_kernels(machine, arguments, command_line(arguments), family=family)


def _named_plans(arguments: Namespace) -> dict[str, Plan]:
    """By canonical name. A second plan under one name goes by the argument that gave it."""
    known = [op.name for op in ALL_OPERATIONS.values() if op.inputs]
    if unknown := [name for name in arguments.ops if name not in (*known, "all")]:
        raise InputError(
            f"{quoted(unknown[0])} is no operation that can be timed.",
            f"Choose from: all, {', '.join(known)}.",
        )
    plans: dict[str, Plan] = {}
    for text in (texts := list(_expanded(arguments.targets))):
        plan = with_methods(load_target_or_plan(text), arguments)
        name = plan.target.name
        if not operations_for(plan.target, arguments.ops):
            raise InputError(f"{quoted(name)} has none of those operations.", "Change --ops.")
        curve, method = plan.target.curve, arguments.method
        if curve and method and len(texts) > 1 and not method.family.applies(curve):
            notify(f"note: {method} does not apply to {quoted(name)}, which keeps its own methods")
            plan = replace(plan, method=None)
        if plan not in plans.values():
            plans[f"{name} ({text})" if name in plans else name] = plan
    return plans


def _expanded(texts: Sequence[str]) -> Iterator[str]:
    for text in texts:
        if text.lower() == "all":
            yield from (target.name for target in every_curve())
        elif text.lower() == "genus2":
            yield from (target.name for target in instances())
        elif text.lower() == "nist":
            yield from (f"{kind}-{m}" for m in (163, 233, 283, 409, 571) for kind in "KB")
        else:
            yield text
