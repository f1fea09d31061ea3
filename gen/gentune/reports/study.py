"""Prints comparisons and sweeps, and gives the files of their folders."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from gentune.measure.results import COMPARISONS, SWEEPS, Comparison, SweptField
from gentune.messages import Notify
from gentune.reports import comparison, growth
from gentune.reports.charts import with_pictures
from gentune.reports.comparison_charts import comparison_charts
from gentune.reports.latex import latex_tables
from gentune.reports.page import Section, html_page, origin_lines
from gentune.reports.sheets import print_sheet

Files = dict[str, str | bytes]
_PEERS = (
    "Our functions take and give bytes, and validate their inputs. OpenSSL's ECDH leaves the "
    "validation out. Rows named default are a default context, which picks its own kernels."
)


def print_comparisons(results: Sequence[Comparison]) -> None:
    """Every figure for one target, and the winners for more."""
    ordered = comparison.in_order(results)
    whole = len({c.target for c in ordered if any(f.is_kernel for f in c.figures)}) == 1
    for machine in comparison.machines(ordered):
        print(*origin_lines(c.origin for c in ordered if c.origin.machine == machine), sep="\n")
        print()
        for sheet in comparison.sheets(ordered, machine, whole).values():
            print_sheet(sheet)
    print(textwrap.fill(comparison.KEY, 100))


def comparison_files(results: Sequence[Comparison], notify: Notify) -> Files:
    ordered = comparison.in_order(results)
    machines = comparison.machines(ordered)
    files = with_pictures(comparison_charts(ordered), notify)
    best, every = ({m: comparison.sheets(ordered, m, x) for m in machines} for x in (False, True))
    sections = [Section("Overview", ["compare_overview"], [comparison.KEY, _PEERS])]
    for op in comparison.operations(ordered):
        having = {m: f", on {m}" * (len(machines) > 1) for m in machines if op in best[m]}
        shown = [replace(best[m][op], title=f"The fastest{on}") for m, on in having.items()]
        folded = [replace(every[m][op], title=f"Every figure{on}") for m, on in having.items()]
        sections.append(Section(op, [f"compare_{op}"], sheets=shown, folded=folded))
    tables = (table for machine in machines for table in comparison.paper_tables(ordered, machine))
    origins = (each.origin for each in ordered)
    return files | {
        COMPARISONS.file: COMPARISONS.to_json(results),
        "compare.csv": comparison.comparison_csv(ordered),
        "compare.tex": latex_tables(tables),
        "compare.html": html_page("gen-tune: a comparison", origins, sections, files),
    }


def print_sweep(results: Sequence[SweptField]) -> None:
    for machine, own in growth.by_machine(results).items():
        title = "\n".join(origin_lines(each.origin for each in own))
        print_sheet(replace(growth.growth_sheet(machine, own, choices=True), title=title))
        for finding in growth.findings(own):
            print(finding)


def sweep_files(results: Sequence[SweptField], notify: Notify) -> Files:
    machines = growth.by_machine(results)
    files = with_pictures(growth.growth_charts(results), notify)
    sections = [Section("Cycles against size", ["sweep_log", "sweep_linear"], [growth.KEY])]
    for machine, own in machines.items():
        sheet = growth.growth_sheet("The winners", own, choices=True)
        sections.append(Section(machine, paragraphs=[*growth.findings(own)], sheets=[sheet]))
    tables = (table for each in machines.items() for table in growth.paper_tables(*each))
    origins = (each.origin for each in results)
    return files | {
        SWEEPS.file: SWEEPS.to_json(results),
        "sweep.csv": growth.growth_csv(results),
        "sweep.tex": latex_tables(tables),
        "sweep.html": html_page("gen-tune: a sweep of field sizes", origins, sections, files),
    }
