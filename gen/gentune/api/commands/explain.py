"""The command `explain`."""

import os
from pathlib import Path

from gentune.api.console import notify
from gentune.api.plans import load_target_or_plan, with_formulas
from gentune.api.requests import Explain
from gentune.codegen.folder import Folder
from gentune.errors import InputError
from gentune.families.registry import family_of
from gentune.formats.curves import catalog
from gentune.formats.shipped import complete_plan
from gentune.reports.charts import with_pictures
from gentune.reports.explanation import (
    Ranking,
    print_explanation,
    print_formulas,
    read_ranking,
    tree_chart,
)
from gentune.search.tuner import leading_kernels


def explain(request: Explain) -> None:
    text = request.target
    # Unlike Path's, this test accepts a polynomial too long to be a file name.
    if not catalog.find(text) and os.path.isdir(text):  # noqa: PTH112
        text = str(Path(text) / "plan.json")
    given = with_formulas(load_target_or_plan(text), request.formulas)
    kernels = family_of(given.target).select_kernels(request.isa, request.backend, given.kernels)
    plan = complete_plan(given, kernels, request.cpu)
    measured = [kernel for kernel in kernels if plan.kernels[kernel.name].measured_on]
    named = [kernel for kernel in kernels if kernel.isa.name in request.isa]
    shown = (named or kernels) if request.isa else leading_kernels(measured or kernels)

    ranking = _ranking(Path(text).with_name("ranking.csv")) if given.kernels else {}
    print_formulas(plan.target)
    scripts: dict[str, str] = {}
    for kernel in shown:
        choices = plan.kernels[kernel.name].choices
        parts = kernel.backend.explain(plan.target.field, kernel.isa, choices)
        print_explanation(plan, kernel, parts, ranking)
        scripts |= tree_chart(plan, kernel, parts) if parts else {}
    if not ranking:
        notify("note: for timed runners-up, explain a folder that `gen-tune tune` wrote")
    if len(shown) < len(kernels) and not request.isa:
        notify(f"note: --isa shows the other {len(kernels) - len(shown)} kernels")
    if request.output and scripts:
        files = with_pictures(scripts, notify)
        Folder(request.output, request.force).write({"explain": files}, notify)
        print(f"wrote {', '.join(str(request.output / n) for n in files if n.endswith('.svg'))}")


def _ranking(path: Path) -> Ranking:
    try:
        return read_ranking(path) if path.is_file() else {}
    except InputError as failure:
        notify(f"warning: {failure.cause} Its timings are left out.")
        return {}
