"""The commands `compare`, `sweep` and `report`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gentune.api.console import notify
from gentune.api.lab import open_lab, selection
from gentune.api.plans import load_target_or_plan, with_methods
from gentune.api.requests import Compare, Report, Sweep, Writing
from gentune.api.timing import timeable_kernels, timing_machine
from gentune.codegen.folder import Folder
from gentune.errors import InputError
from gentune.families.registry import ALL_OPERATIONS, family_of
from gentune.formats.curves.catalog import every_curve
from gentune.formats.curves.genus2 import instances
from gentune.formats.curves.target import load_target
from gentune.formats.curves.validation import check_degree
from gentune.measure.compare import (
    ComparePrimeCurves,
    CompareTarget,
    Results,
    Settings,
    operations_for,
)
from gentune.measure.jobs import Job, folder_names, machine_for
from gentune.measure.journal import Journal
from gentune.measure.results import COMPARISONS, SWEEPS, Comparison, Format, R
from gentune.measure.sweep import SweepField, TunedField
from gentune.messages import quoted
from gentune.plan import Plan
from gentune.reference.target import Target
from gentune.reports import study
from gentune.toolchain.machine import Model

_PLANS = "sweep_plans"
_UNFINISHED = "compare-unfinished.jsonl"


def compare(request: Compare) -> None:
    plans = _named_plans(request)
    _check_setting(request, "compare", [plan.target for plan in plans.values()])
    settings = Settings(selection(request), tuple(request.ops), request.widths, request.seconds)
    command = request.command_line
    own = [CompareTarget(name, plan, settings, command) for name, plan in plans.items()]
    ops = list(dict.fromkeys(op for job in own for op in job.ops))
    jobs: list[Job[Results]] = [*own]
    if any(op in ALL_OPERATIONS and ALL_OPERATIONS[op].needs_curve for op in ops):
        jobs.append(ComparePrimeCurves(ops, request.seconds, command))
    journal = Journal[Results](request.output / _UNFINISHED, Results)
    with open_lab(request) as lab:
        results = [each for found in journal.complete(lab, jobs, notify) for each in found]
    _folder(request).write({"compare": study.comparison_files(results, notify)}, notify)
    journal.path.unlink(missing_ok=True)
    study.print_comparisons(results)
    print(f"wrote {request.output / 'compare.html'}, with its data, tables and charts")


def sweep(request: Sweep) -> None:
    for span in request.sizes:
        check_degree(span[0])
        check_degree(span[-1])
    _check_setting(request, "sweep", [load_target(f"gf2_{request.sizes[0][0]}")])
    sizes = sorted({m for span in request.sizes for m in (*span[:: request.step], span[-1])})
    command = request.command_line
    jobs = [SweepField(m, selection(request), request.budget, command) for m in sizes]
    journal = Journal(request.output / "sweep-progress.jsonl", TunedField)
    with open_lab(request) as lab:
        notify(f"sweeping {len(sizes)} sizes, with up to {request.budget:g} s for each")
        tuned = journal.complete(lab, jobs, notify)
    results = [each.figures for each in tuned]
    files = study.sweep_files(results, notify)
    plans = _folder(request).contents(_PLANS)  # those of other sizes stay
    models = [Model(each.origin.cpu, each.origin.compiler) for each in results]
    names = folder_names(models)
    for model, each in zip(models, tuned, strict=True):
        folder = "-".join(filter(None, ["plans", names[model]]))
        plans[f"{folder}/gf2_{each.figures.degree}.json"] = each.plan.encode()
    _folder(request).write({"sweep": files, _PLANS: plans}, notify)
    study.print_sweep(results)
    print(f"wrote {request.output / 'sweep.html'}, with its data, tables, charts and plans")


def report(request: Report) -> None:
    for folder in request.folders:
        if not any((folder / x).is_file() for x in (COMPARISONS.file, SWEEPS.file)) and not _saved(
            folder
        ):
            raise InputError(
                f"{folder} holds neither {COMPARISONS.file} nor {SWEEPS.file}.",
                "Name folders that `gen-tune compare` or `gen-tune sweep` has finished.",
            )
    comparisons, fields = (_joined(COMPARISONS, request), _joined(SWEEPS, request))
    for folder in (x for x in request.folders if not (x / COMPARISONS.file).is_file()):
        comparisons += _saved(folder)
    groups = {"compare": study.comparison_files(comparisons, notify)} if comparisons else {}
    groups |= {"sweep": study.sweep_files(fields, notify)} if fields else {}
    _folder(request).write(groups, notify)
    if comparisons:
        study.print_comparisons(comparisons)
    study.print_sweep(fields)
    for command in groups:
        print(f"wrote {request.output / command}.html, with its data, tables and charts")


def _saved(folder: Path) -> list[Comparison]:
    """What a comparison that has not ended has measured so far."""
    found = Journal[Results](folder / _UNFINISHED, Results).known.values()
    return [each for results in found for each in results]


def _folder(request: Writing) -> Folder:
    return Folder(request.output, request.force)


def _joined(kind: Format[R], request: Report) -> list[R]:
    """A result that several folders hold counts once."""
    paths = (folder / kind.file for folder in request.folders)
    return list(dict.fromkeys(each for path in paths if path.is_file() for each in kind.read(path)))


def _check_setting(request: Compare | Sweep, command: str, targets: Collection[Target]) -> None:
    """All that can be refused before the long work."""
    families = list(map(family_of, targets))
    for family in families:
        family.select_kernels(request.isa, request.backend)
    _folder(request).check(command, [f"{command}.{end}" for end in ("json", "csv", "tex", "html")])
    if request.scheduler is None:
        machine = timing_machine(machine_for(request.cc, request.runner))
        for family in families:
            timeable_kernels(machine, request, family, request.command_line)


def _named_plans(request: Compare) -> dict[str, Plan]:
    """By canonical name. A second plan under one name goes by the argument that gave it."""
    texts = list(_expanded(request.targets))
    given = [with_methods(load_target_or_plan(text), request) for text in texts]
    own = [program.name.lower() for plan in given for program in plan.target.formulas]
    if unknown := [name for name in request.ops if name not in (*ALL_OPERATIONS, *own, "all")]:
        raise InputError(
            f"{quoted(unknown[0])} is no operation that can be timed.",
            f"Choose from: all, {', '.join(ALL_OPERATIONS)}.",
        )
    plans: dict[str, Plan] = {}
    for text, plan in zip(texts, given, strict=True):
        name = plan.target.name
        if not operations_for(plan.target, request.ops):
            raise InputError(f"{quoted(name)} has none of those operations.", "Change --ops.")
        if (
            (method := request.method)
            and len(texts) > 1
            and not family_of(plan.target).allows(method)
        ):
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
