"""The command `emit`."""

from collections import Counter
from dataclasses import replace

from gentune.api.console import notify
from gentune.api.kernels import named_kernels
from gentune.api.output import bundle_folder, bundle_group
from gentune.api.plans import chosen_prefix, load_target_or_plan, with_options
from gentune.api.requests import Emit
from gentune.codegen.bundle import Options, make_bundle
from gentune.codegen.folder import Folder
from gentune.codegen.selection import in_profile, planned_kernels
from gentune.errors import ToolError
from gentune.families.registry import family_of
from gentune.formats.plan import read_plan
from gentune.formats.shipped import borrowed, complete_plan
from gentune.formats.strategy import forced_steps, with_strategy
from gentune.messages import ignore
from gentune.plan import Plan, require_same_field, same_target


def emit(request: Emit) -> None:
    given, output = with_options(_given(request), request), request.output
    kernels = planned_kernels(given)
    if request.isa or request.backend:
        usual = given.selection or given.kernels
        kernels = family_of(given.target).select_kernels(request.isa, request.backend, usual)
    if request.kernels:
        kernels = named_kernels(request, given, kernels, request.cpu)
    elif request.isa or request.backend or request.profile:
        kernels = in_profile(given, kernels)
    prefix = chosen_prefix(request, given)
    given = with_strategy(given, forced_steps(request.strategy), kernels, request.cpu)
    plan = complete_plan(given, kernels, request.cpu, notify if request.verbose else ignore)
    options = Options.of(plan, prefix, kernels)
    if request.check:
        _require_current(Folder(output), prefix, make_bundle(plan, options).files)
        return
    folder = bundle_folder(request, output, plan, source=request.plan)
    files = make_bundle(plan, options).files
    folder.write({bundle_group(prefix): files}, notify)
    counts = Counter(plan.kernels[kernel.name].origin for kernel in kernels)
    origins = (f"{n} {origin}" for origin, n in counts.items())
    print(f"wrote {output / prefix}.h and {len(files)} more files")
    print(f"kernels: {', '.join(origins)}" + "; --verbose lists them" * (not request.verbose))


def _given(request: Emit) -> Plan:
    given = load_target_or_plan(request.target)
    if request.plan is None:
        return given
    other, target = read_plan(request.plan, notify), given.target
    require_same_field(other, request.plan, target)
    if same_target(other.target, target):
        target = target if target.formulas else replace(target, formulas=other.target.formulas)
        return replace(other, target=target, kernels={**given.kernels, **other.kernels})
    known = family_of(target).kernels
    kernels = {
        **given.kernels,
        **{k: borrowed(e, target) for k, e in other.kernels.items() if k in known},
    }
    kept = {name: getattr(other, name) for name in ("method", "table_bytes", "profile")}
    return replace(given, kernels=kernels, **kept)


def _require_current(folder: Folder, prefix: str, files: dict[str, str]) -> None:
    if faults := folder.differences(bundle_group(prefix), files):
        remedy = "Give the command that the files open with; drop --check to write them anew."
        raise ToolError(
            f"{folder.path} is not what this command writes:", "\n".join([*faults, remedy])
        )
    print(f"all {len(files) + 1} files in {folder.path} are up to date")
