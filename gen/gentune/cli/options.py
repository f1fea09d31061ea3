"""Turns the options that several commands share into plans and bundle options."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gentune.backends.kernels import Kernel, select_kernels
from gentune.cli.console import notify
from gentune.emit.bundle import Options
from gentune.emit.operations import select_operations
from gentune.emit.orders import BIG, check_order
from gentune.emit.prefix import checked_prefix, default_prefix
from gentune.errors import InputError
from gentune.inputs.messages import Notify
from gentune.inputs.target import load_target
from gentune.plans.plan import Plan, is_plan, read_plan


def load_target_or_plan(text: str, notify: Notify = notify) -> Plan:
    """A target comes as a plan without kernels."""
    return read_plan(Path(text)) if is_plan(text) else Plan(load_target(text, notify), {})


def with_methods(plan: Plan, arguments: Namespace) -> Plan:
    """--method and --table-bytes are decisions, so they go into the plan."""
    if arguments.table_bytes is not None:
        plan = replace(plan, table_bytes=arguments.table_bytes)
    return replace(plan, method=arguments.method or plan.method)


def chosen_prefix(arguments: Namespace, plan: Plan) -> str:
    """Also refuses a bad --ops or --order, as this comes before any long work."""
    check_order(plan.target.field, arguments.order)
    if plan.target.curve and arguments.order != BIG:
        raise InputError(
            "--order is for fields: curves are big-endian, as in SEC 1.",
            "Emit the curve's field as a bundle of its own; `gen-tune show` gives its polynomial.",
        )
    select_operations(plan.target, arguments.ops)
    if arguments.prefix is None:
        return default_prefix(plan.target.name)
    return checked_prefix(arguments.prefix)


def bundle_options(
    arguments: Namespace, prefix: str, plan: Plan, kernels: Sequence[Kernel]
) -> Options:
    """The flags are those that remake the bundle from its own plan.json."""
    lists = {}
    for isas, backends in _selections(arguments, kernels):
        if set(select_kernels(isas, backends, plan.kernels, plan.target.family)) == set(kernels):
            lists = {"--isa": isas, "--backend": backends}
            break
    lists["--ops"] = arguments.ops
    flags = [word for flag, names in lists.items() if names for word in (flag, ",".join(names))]
    flags += ["--single-header"] * arguments.single_header
    flags += ["--order", arguments.order] * (arguments.order != BIG)
    return Options(prefix, kernels, arguments.ops, flags, arguments.single_header, arguments.order)


def _selections(
    arguments: Namespace, kernels: Sequence[Kernel]
) -> Iterator[tuple[list[str], list[str]]]:
    """Values of --isa and --backend that may choose the kernels, the plainest first."""
    yield [], []
    yield arguments.isa, arguments.backend
    yield sorted({k.isa.name for k in kernels}), sorted({k.backend.name for k in kernels})
