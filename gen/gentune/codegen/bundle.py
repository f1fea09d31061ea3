"""Assembles the files of a bundle."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gentune import __version__
from gentune.backends.kernels import Kernel
from gentune.codegen.extras import licence_comment, programs, project_files
from gentune.codegen.folder import MARK
from gentune.codegen.functions import function_symbols, routine_labels
from gentune.codegen.link import Files, Unit, as_files, as_single_header
from gentune.codegen.memory import memory_of
from gentune.codegen.platform import best_first, build_tests, default_test, platform_headers
from gentune.codegen.render import render, symbols_of, with_prefix, without_tower
from gentune.codegen.selection import planned_kernels
from gentune.families.family import KernelSource
from gentune.families.registry import family_of, select_encodings, select_operations
from gentune.formats.keys import der_layout
from gentune.formats.plan import plan_text
from gentune.operations import orders
from gentune.operations.answers import known_answers
from gentune.plan import Plan
from gentune.symbols import Symbol, choice, from_source, reach, wanted

_ABOUT_TABLES = "/* Public constants that the kernels share. */\n"


@dataclass(frozen=True)
class Options:
    """What shapes a bundle besides the decisions. Its plan.json records all but the prefix."""

    prefix: str
    kernels: Sequence[Kernel]
    ops: Sequence[str] = ()
    single_header: bool = False
    order: str = orders.BIG

    @staticmethod
    def of(plan: Plan, prefix: str, kernels: Sequence[Kernel]) -> "Options":
        return Options(prefix, kernels, plan.ops, plan.single_header, plan.order)


@dataclass(frozen=True)
class Bundle:
    files: Files
    kernels: Sequence[KernelSource]  # best for blocks first
    units: Sequence[Unit]  # the kernels and the public functions, as the symbols that they reach


def make_bundle(plan: Plan, options: Options) -> Bundle:
    target = plan.target
    ops, encodings = select_operations(target, options.ops), select_encodings(target, options.ops)
    labels = routine_labels(ops)
    routines = list(labels)
    family = family_of(target)
    costs = family.costs(plan, options.kernels, routines, options.order)
    folder, by_kernel = family.templates, family.sources(plan, options.kernels, routines)
    sources = [by_kernel[kernel] for kernel in (best_first(costs) if plan.is_small else costs)]
    conditions = build_tests(options.kernels, plan.is_small)
    routing = "first_kernel" if plan.is_small else "routing"
    public = [*function_symbols(ops, encodings), choice("chosen/routing", f"protocols/{routing}.h")]
    absent = [Symbol(name) for name in wanted(["NAME.c"], public)]
    reached = [symbol.name for symbol in reach(["NAME.c"], [*absent, *public])]
    values: dict[str, object] = {
        "target": target,
        "weaknesses": target.weaknesses,
        "field": target.field,
        "curve": target.curve if any(op.needs_curve for op in ops) else None,
        "ops": [x.name for x in ops] + [x.name for x in encodings],
        "encodings": encodings,
        "der": encodings and der_layout(target),
        "routines": routines,
        "labels": labels,
        "kernels": sources,
        "conditions": conditions,
        "is_small": plan.is_small,
        "operations": ops,
        "memory": memory_of(plan, sources, conditions, reached, len(routines)),
        "known": {op: known_answers(target, op, options.order) for op in ops},
        "order": options.order,
        "order_meaning": orders.ORDERS[options.order],
        "item_bytes": orders.item_bytes(target.field, options.order),
        "single_header": options.single_header,
        "defaults": {kernel.name: default_test(kernel, options.kernels) for kernel in costs},
        "costs": {kernel.name: each for kernel, each in costs.items()},
        **family.constants(),
    }

    texts = platform_headers((kernel.isa for kernel in options.kernels), plan.is_small) | {
        "NAME.h": render(f"{folder}public.h.j2", **values),
        "NAME_config.h": render("bundle/config.h.j2", **values),
        "NAME_target.h": render(f"{folder}target.h.j2", **values),
        "api/kernels": render("bundle/dispatch.c.j2", **values),
    }
    tables = {table.name: table for source in sources for table in source.tables}
    common = [from_source(name, text) for name, text in texts.items()]
    common += public
    common += symbols_of("bundle/tables.c.j2", tables=tables.values(), **values)

    kernels = [
        _kernel_unit(x, conditions[x.kernel.name], common, options.single_header) for x in sources
    ]
    used = {symbol.name for unit in kernels for symbol in unit.symbols}
    read = [name for name in tables if f"tables/{name}" in used]
    data = Unit("NAME_tables.c", _ABOUT_TABLES, reach([f"data/{name}" for name in read], common))
    functions = Unit("NAME.c", render("bundle/guide.c.j2"), reach(["NAME.h", "NAME.c"], common))
    if options.single_header:
        library = as_single_header(data, kernels, functions)
    else:
        library = as_files([*kernels, functions, *([data] if read else [])])
    sources = [replace(s, tables=[t for t in s.tables if t.name in read]) for s in sources]
    files = _finished(library, programs(values, folder), options)
    files["plan.json"] = plan_text(_recorded(plan, options))
    return Bundle(files, sources, [*kernels, functions])


def _recorded(plan: Plan, options: Options) -> Plan:
    ops, single_header = tuple(sorted(options.ops)), options.single_header
    plan = replace(plan, order=options.order, ops=ops, single_header=single_header, selection=())
    if set(planned_kernels(plan)) == set(options.kernels):
        return plan
    return replace(plan, selection=tuple(sorted(kernel.name for kernel in options.kernels)))


def _kernel_unit(
    source: KernelSource, condition: str, common: Sequence[Symbol], single_header: bool
) -> Unit:
    about, *own = symbols_of(source.template, single_header=single_header, **source.values)
    symbols = reach(["kernel/table"], [*common, *own, *source.symbols])
    if not source.values.get("is_tower"):
        symbols = [replace(symbol, text=without_tower(symbol.text)) for symbol in symbols]
    return Unit(f"NAME_{source.kernel.identifier}.c", about.text, symbols, condition)


def _guarded(path: str, text: str) -> str:
    guard = "NAME_INCLUDED_" + re.sub(r"\W", "_", path.replace("NAME", "")).upper().strip("_")
    return f"#ifndef {guard}\n#define {guard}\n\n{text}\n#endif\n"


def _finished(library: Files, others: Files, options: Options) -> Files:
    """The files with their guards, prefix and banner, and the project files that list them."""
    prefix = options.prefix
    banner = [
        f"{MARK} {__version__}. To change this file, change the plan and run:",
        f"    gen-tune emit plan.json --prefix {prefix} -o .",
        "SPDX-License-Identifier: MIT",
        "Copyright (c) The gen-tune authors",
    ]
    files = {}
    for path, text in (library | others).items():
        opening = "/* " + "\n * ".join(banner) + " */\n\n"
        body = with_prefix(_guarded(path, text) if path.endswith(".h") else text, prefix)
        closing = "\n" + licence_comment() if path == "NAME.h" else ""
        files[with_prefix(path, prefix)] = opening + body + closing
    sources = sorted(with_prefix(path, prefix) for path in library if path.endswith(".c"))
    for path, text in project_files(prefix, sources).items():
        files[path] = "".join(f"# {line}\n" for line in banner) + "\n" + text
    return files
