"""The command `emit`."""

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from gentune.backends.kernels import select_kernels
from gentune.cli.console import notify
from gentune.cli.options import bundle_options, chosen_prefix, load_target_or_plan, with_methods
from gentune.emit.bundle import make_bundle
from gentune.emit.folder import differences, write_files
from gentune.errors import ToolError
from gentune.plans.plan import read_plan, require_same_field
from gentune.plans.shipped import borrowed, complete_plan


def emit(arguments: Namespace) -> None:
    given = load_target_or_plan(arguments.target)
    if arguments.plan:
        other = read_plan(arguments.plan)
        require_same_field(other, arguments.plan, given.target)
        same = other.target.curve == given.target.curve
        taken = {k: e if same else borrowed(e, given.target) for k, e in other.kernels.items()}
        given = replace(other, target=given.target, kernels={**given.kernels, **taken})
    kernels = select_kernels(arguments.isa, arguments.backend, given.kernels, given.target.family)
    prefix = chosen_prefix(arguments, given)
    plan = complete_plan(with_methods(given, arguments), kernels, arguments.cpu, notify)
    bundle = make_bundle(plan, bundle_options(arguments, prefix, plan, kernels))
    if arguments.check:
        _require_current(arguments.output, bundle.files, prefix)
        return
    write_files(arguments.output, bundle.files, prefix)
    print(f"wrote {arguments.output / prefix}.h and {len(bundle.files) - 1} more files")


def _require_current(folder: Path, files: Mapping[str, str], prefix: str) -> None:
    if faults := differences(folder, files, prefix):
        remedy = "Give the options that the files open with; drop --check to write them anew."
        raise ToolError(f"{folder} is not what this command writes:", "\n".join([*faults, remedy]))
    print(f"all {len(files)} files in {folder} are up to date")
