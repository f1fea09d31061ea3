"""What a tuning run found, on one screen and as summary.json."""

import json
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from gentune.plan import KernelPlan
from gentune.reports.ranking import by_split, widest_races
from gentune.reports.sheets import NOISY_KEY, Sheet, marked, print_table
from gentune.search.gain import Gain
from gentune.search.last_race import decisions
from gentune.search.session import Row
from gentune.search.tuner import Outcome
from gentune.tracing.formula import USERS

VERSION = 1
COLUMNS = 100


def summary_json(outcome: Outcome, cpu: str) -> str:
    main = {name: next(iter(_on(outcome, name).values()), None) for name in outcome.searched}
    # A kernel that changed after the last race has no figure.
    stated = {name: gain for name, gain in main.items() if gain or not _changed(outcome, name)}
    document = {
        **{"format": "gen-tune summary", "version": VERSION},
        **{"target": outcome.plan.target.name, "cpu": cpu},
        "gain": {name: round(gain.ratio, 4) if gain else 1 for name, gain in stated.items()},
        "not_searched": [name for name in outcome.leading if name not in outcome.searched],
        "strategies": {name: _strategies_record(rows) for name, rows in _products(outcome).items()},
        "variants": {
            name: {
                k: {x.candidate: round(x.timing.cycles, 4) for x in rows}
                for k, rows in each.items()
            }
            for name, each in _rivals(outcome).items()
        },
        "functions": [
            {
                **{"function": w.operation, "kernel": w.kernel or "default", "n": w.n},
                **{"untuned": round(gain.before.cycles, 4), "tuned": round(gain.after.cycles, 4)},
                **{"gain": round(gain.ratio, 4), "low": round(gain.low, 4)},
                **{"high": round(gain.high, 4), "noisy": _is_noisy(gain)},
            }
            for w, gain in outcome.gains.items()
        ],
    }
    return json.dumps(document, indent=1) + "\n"


def _strategies_record(rows: list[Row]) -> dict[str, object]:
    best = {
        split: {"strategy": _shape(row), "cycles": round(row.timing.cycles, 4)}
        | {"noisy": row.is_noisy}
        for split, (row, *_) in by_split(rows).items()
    }
    return {"timed": len(rows), "shapes": len(set(map(_shape, rows))), "best": best}


def print_summary(outcome: Outcome) -> None:
    rows = [row for name in outcome.leading for row in _kernel_rows(outcome, name)]
    print_table(Sheet("", rows, ("kernel", "function", "gain")), wrap=False)
    noisy = list(map(_is_noisy, outcome.gains.values()))
    for name, timed in list(_products(outcome).items())[:2]:
        count = f"{len(timed):,} strategies in {len(set(map(_shape, timed))):,} shapes"
        print(f"\n{name}: {count}; cycles for a product without its reduction")
        for split, (best, *_) in by_split(timed).items():
            start = f"  {split:5}{marked(best.timing, best.is_noisy):>7}  "
            print(start + textwrap.shorten(_shape(best), COLUMNS - len(start), placeholder=" ..."))
            noisy.append(best.is_noisy)
    for name, places in _rivals(outcome).items():
        print(f"\nYour {name}, as the variant `{USERS}`; cycles an item")
        for kernel, ranked in places.items():
            order = ", ".join(f"{row.candidate} {marked(row.timing)}" for row in ranked)
            place = 1 + [row.candidate for row in ranked].index(USERS)
            is_used = outcome.plan.kernels[kernel].variants.get(name) == USERS
            print(f"  {kernel}: {place} of {len(ranked)}{', and chosen' * is_used} ({order})")
        if not places:
            print("  not raced, and so not used: no method in use runs it, or time was short")
    if lines := list(_function_lines(outcome)):
        print("\nCycles an item on a default context, and the speed against the untuned bundle")
        print(*lines, sep="\n")
    if any(noisy):
        print(NOISY_KEY)
    print()


def _rivals(outcome: Outcome) -> dict[str, dict[str, list[Row]]]:
    """For each variant of the user's, and each kernel that raced it: all, the fastest first."""
    found: dict[str, dict[str, list[Row]]] = {}
    for program in (each for each in outcome.plan.target.formulas if each.is_variant):
        rows = [row for row in outcome.rows if row.stage.partition(" ")[2] == program.name]
        rows.sort(key=lambda row: row.timing.cycles)
        raced = sorted(row.kernel for row in rows if row.candidate == USERS)
        found[program.name] = {k: [row for row in rows if row.kernel == k] for k in raced}
    return found


def _kernel_rows(outcome: Outcome, name: str) -> Iterator[dict[str, str]]:
    blank = {"kernel": name, "function": "", "untuned": "", "tuned": ""}
    if name not in outcome.searched:
        yield blank | {"gain": "the budget allowed no real choice"}
    elif not _changed(outcome, name):
        yield blank | {"gain": f"no better than {_origin(outcome.untuned.kernels[name])}"}
    elif not (gains := _on(outcome, name)):
        yield blank | {"gain": "faster alone; no time was left to measure the bundle"}
    else:
        for function, gain in gains.items():
            cycles = {"untuned": marked(gain.before), "tuned": marked(gain.after)}
            speed = f"{gain.ratio:.3f}x +- {gain.uncertainty:.3f}"
            yield {"kernel": name, "function": function, **cycles, "gain": speed}


def _function_lines(outcome: Outcome) -> Iterator[str]:
    """In two columns, if there are many."""
    gains = {(w.operation, w.n): gain for w, gain in outcome.gains.items() if not w.kernel}
    names, counts = list(dict.fromkeys(name for name, _ in gains)), sorted({n for _, n in gains})
    if not names:
        return
    rows = -(-len(names) // 2) if len(names) > 8 else len(names)
    columns = []
    for part in filter(None, (names[:rows], names[rows:])):
        width = max(map(len, part))
        cells = ("".join(_cell(gains.get((name, n))) for n in counts) for name in part)
        heading = " " * width + "".join(f"{f'n = {n}':>11} " for n in counts)
        columns.append([heading, *(f"{x:{width}}{y}" for x, y in zip(part, cells, strict=True))])
    for line in zip_longest(*columns, fillvalue=""):
        yield "  ".join(line).rstrip()


def _cell(gain: Gain | None) -> str:
    if gain is None:
        return " " * 12
    cycles = gain.after.cycles
    scale, unit = next(x for x in ((1e9, "G"), (1e6, "M"), (1e3, "k"), (0, "")) if cycles >= x[0])
    value = cycles / (scale or 1)
    short = f"{value:.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}{unit}"
    return f"{short:>6} {gain.ratio:4.2f}{'*' if _is_noisy(gain) else 'x'}"


def _is_noisy(gain: Gain) -> bool:
    return gain.before.is_noisy or gain.after.is_noisy


def _on(outcome: Outcome, kernel: str) -> dict[str, Gain]:
    return {w.operation: gain for w, gain in outcome.gains.items() if w.kernel == kernel}


def _changed(outcome: Outcome, kernel: str) -> bool:
    return decisions(outcome.plan.kernels[kernel]) != decisions(outcome.untuned.kernels[kernel])


def _origin(entry: KernelPlan) -> str:
    if entry.is_shipped:
        return "the shipped plan"
    return "the given plan" if entry.measured_on else "the untuned plan"


def _products(outcome: Outcome) -> dict[str, list[Row]]:
    return {k: rows for k, rows in widest_races(outcome).items() if rows[0].stage == "product"}


def _shape(row: Row) -> str:
    return row.candidate[1:].partition(")")[0]
