"""Shows why a plan won: its split tree as text and as a picture, and the runners-up."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import networkx as nx

from gentune.backends.explanation import Anatomy, Race, Step
from gentune.backends.kernels import Kernel
from gentune.errors import InputError
from gentune.families.registry import family_of
from gentune.formats.text_file import read_text
from gentune.measure.results import printable
from gentune.plan import Plan
from gentune.reference.target import Target
from gentune.reports.charts import LETTER, WIDTH, Frame
from gentune.reports.ranking import STAGES
from gentune.reports.sheets import Sheet, number, print_sheet
from gentune.search.trials import TIMED_BY
from gentune.tracing import programs
from gentune.tracing.formula import USERS

Ranking = Mapping[tuple[str, str], Mapping[str, float]]  # by kernel and stage, then candidate
_RUNNERS_UP = 4
# The stages that try methods, as this release and the first name them.
_ROLES = {f"{op} method": role for role, op in TIMED_BY.items()}
_ROLES |= {role.replace("_", " "): role for role in TIMED_BY}
_BOX_HEIGHT, _LEVEL_HEIGHT = 76, 136


def read_ranking(path: Path) -> Ranking:
    """The candidates of full size in a ranking.csv."""
    text = read_text(path, 100_000_000).lstrip()
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    sized: dict[tuple[str, str], dict[int, dict[str, float]]] = {}
    rows = csv.DictReader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            row = {key.strip().lower(): " ".join(x.split()) for key, x in row.items() if key and x}
            if any(row.values()):
                cycles = float(row["cycles_per_element"].replace(",", "."))
                if not 0 < cycles < math.inf:
                    raise ValueError
                stage = sized.setdefault((row["kernel"], printable(row["stage"])), {})
                stage.setdefault(int(row["size"]), {})[printable(row["strategy"])] = cycles
    except (KeyError, ValueError, csv.Error):
        raise InputError(f"{path}, line {rows.line_num}, is not as `tune` writes it.") from None
    return {key: sizes[max(sizes)] for key, sizes in sized.items()}


def print_formulas(target: Target) -> None:
    """The user's own, with each built-in variant beside a rival."""
    rows = []
    for program in target.formulas:
        variant = f"variant {USERS}" * program.is_variant
        rows.append({"formula": program.name, "is": variant, "cost": programs.cost(program)})
        if program.is_variant:
            formula = family_of(target).with_rivals[program.name]
            for name in formula.variants[:-1]:
                cost = formula.given(variant=name).trace(target).cost()
                rows.append({"formula": program.name, "is": f"variant {name}", "cost": cost})
    if rows:
        title = "Your formulas, in products (M), squares (S) and inversions (I)"
        print_sheet(Sheet(title, rows, ("formula", "is", "cost")))


def print_explanation(plan: Plan, kernel: Kernel, parts: Anatomy | None, ranking: Ranking) -> None:
    entry = plan.kernels[kernel.name]
    choices = kernel.backend.describe(plan.target.field, entry.choices)
    origin = entry.origin if entry.measured_on else "estimated, not timed"
    print(f"{printable(plan.target.name)} on {kernel.name}: {origin}\n  {choices}")
    methods = {
        role: str(method)
        for role, method in family_of(plan.target).kernel_methods(plan, kernel).items()
    }
    if methods:
        print("  " + ", ".join(f"{r.replace('_', ' ')} by {name}" for r, name in methods.items()))
    if entry.measured_on and (cost := entry.costs.get("block_mul")):
        print(f"  a product takes {cost.block:,} cycles for a block of {kernel.lanes}")
    print()
    if parts:
        rows = [*_rows(parts.root, "", "", 1)]
        if sum(any(key in row for key in parts.root.total) for row in rows) > 1:
            rows.append({"step": "all calls", **_counted(parts.root.total)})
        title = f"Vector instructions for a block, in each call of a step. {parts.remark}"
        print_sheet(Sheet(title, rows, ("step", "what")))

    stages = {stage: cycles for (name, stage), cycles in ranking.items() if name == kernel.name}
    # A ranking that does not hold the plan's choices comes from another run.
    if any(choices in cycles for cycles in stages.values()):
        for stage, cycles in stages.items():
            chosen = methods.get(_ROLES.get(stage, ""), choices)
            _print_race("Timed", Race(STAGES.get(stage, stage), cycles, chosen))
    elif parts:
        _print_race("Estimated by the cost model, which timing may overrule", parts.estimates)


def _rows(step: Step, branch: str, indent: str, calls: int) -> Iterator[dict[str, str]]:
    named = {"step": branch + step.name, "what": step.detail, "calls": f"{calls:,}"}
    yield named | _counted(step.counts)
    for i, (count, child) in enumerate(step.children, 1):
        fork, below = ("`- ", "   ") if i == len(step.children) else ("|- ", "|  ")
        yield from _rows(child, indent + fork, indent + below, calls * count)


def _counted(counts: Mapping[str, int]) -> dict[str, str]:
    return {key: f"{count:,}" for key, count in counts.items()}


def _print_race(source: str, race: Race) -> None:
    ranked = sorted(race.cycles, key=race.cycles.__getitem__)
    # Some stages tell apart the schedules of a strategy's leaves; its best stands for it.
    shapes: dict[str, float] = {}
    for name in ranked:
        shapes.setdefault(re.sub(r"( \d+/\d+/\d+)+$", "", name), race.cycles[name])
    best = race.cycles[ranked[0]]
    # Only the finalists name their representation.
    chosen = race.chosen if race.chosen in shapes else race.chosen.partition(" modulo")[0]
    rows = [
        {
            "rank": str(rank),
            "cycles": number(cycles),
            "behind": f"{cycles / best - 1:.1%}" if rank > 1 else "",
            "candidate": name + "  <- the plan" * (name == chosen),
        }
        for rank, (name, cycles) in enumerate(shapes.items(), 1)
        if rank <= 1 + _RUNNERS_UP or name == chosen
    ]
    title = f"{source}: {race.title}; cycles for each element; {len(shapes)} in all"
    print_sheet(Sheet(title, rows, ("candidate",)))


def tree_chart(plan: Plan, kernel: Kernel, parts: Anatomy) -> dict[str, str]:
    """Each step is drawn once, below all that call it."""
    graph: nx.DiGraph[Step] = nx.DiGraph()
    graph.add_node(parts.root)
    for step in (waiting := [parts.root]):
        for calls, child in step.children:
            waiting += [child] * (child not in graph)
            graph.add_edge(step, child, calls=calls)
    levels = [sorted(level, key=waiting.index) for level in nx.topological_generations(graph)]
    totals = ", ".join(f"{count:,} {key}" for key, count in parts.root.total.items())
    frame = Frame(
        f"explain_{kernel.identifier}",
        f"A product of {plan.target.name} on {kernel.name}",
        [],
        [
            f"In all, for a block of {kernel.lanes}: {totals}. {parts.remark}",
            "A box counts the vector instructions of one call, and an arrow the calls it makes.",
        ],
    )
    centres = {
        step: (WIDTH * (i + 0.5) / len(level), frame.top + _LEVEL_HEIGHT * depth + _BOX_HEIGHT / 2)
        for depth, level in enumerate(levels)
        for i, step in enumerate(level)
    }
    boxes = []
    for step, (x, y) in centres.items():
        lines = _box_lines(step)
        half = LETTER * max(map(len, lines)) / 2 + 8
        texts = [(line, y + 17 * (i - (len(lines) - 1) / 2)) for i, line in enumerate(lines)]
        corners = (x - half, y - _BOX_HEIGHT / 2, x + half, y + _BOX_HEIGHT / 2)
        boxes.append((corners, x, texts, bool(step.children)))
    arrows: list[object] = []
    for step, child, calls in graph.edges(data="calls"):
        (x0, y0), (x1, y1) = centres[step], centres[child]
        y0, y1, lean = y0 + _BOX_HEIGHT / 2, y1 - _BOX_HEIGHT / 2, (x1 - x0) / 12
        x0, x1 = x0 + lean, x1 - lean
        arrows.append(((x0, y0), (x1, y1), (0.72 * x0 + 0.28 * x1, 0.72 * y0 + 0.28 * y1), calls))
    body = _LEVEL_HEIGHT * (len(levels) - 1) + _BOX_HEIGHT + 20
    return frame.script("tree", body, boxes=boxes, arrows=arrows)


def _box_lines(step: Step) -> Sequence[str]:
    counts = [f"{count:,} {key}" for key, count in step.counts.items()]
    return [
        step.name,
        step.detail,
        *(", ".join(counts[i : i + 2]) for i in range(0, len(counts), 2)),
    ]
