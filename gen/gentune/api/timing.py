"""Refuses a request to time what this machine cannot time truly."""

from collections.abc import Sequence

from gentune.api.requests import Selecting
from gentune.backends.kernels import SMALL_FIELD_KERNELS, Kernel
from gentune.codegen.platform import best_first
from gentune.codegen.selection import built_kernels
from gentune.errors import InputError
from gentune.families.family import Family
from gentune.plan import Plan
from gentune.toolchain.machine import Machine
from gentune.toolchain.simulation.machine import Simulator


def timing_machine(machine: Machine) -> Machine:
    if machine.emulator:
        raise InputError(
            f"cannot time under an emulator ({machine.emulator}): its timings would mislead.",
            'Run on real hardware, here or with --runner "ssh HOST".',
        )
    return machine


def kernels_to_time(machine: Machine, plan: Plan, kernels: Sequence[Kernel]) -> list[Kernel]:
    """Unless they were named, a simulator has only that for single items: a batch takes minutes."""
    if plan.selection or not isinstance(machine, Simulator):
        return built_kernels(machine.prefers, plan, kernels)
    return best_first(list(filter(machine.prefers, kernels)) or kernels)[:1]


def timeable_kernels(
    machine: Machine, request: Selecting, family: Family, measure: str, estimate: str = ""
) -> list[Kernel]:
    """The chosen kernels that the machine runs. Each instruction set named must give one.

    `measure` and `estimate` are the commands to suggest otherwise.
    """
    chosen = family.select_kernels(request.isa, request.backend)
    kernels = list(filter(machine.runs, chosen))
    if all(kernel.isa.is_portable for kernel in family.select_kernels()):
        return kernels  # they serve every instruction set
    for name in request.isa:
        # A name also selects older kernels as fallbacks, but those alone do not satisfy it.
        exact = [kernel for kernel in SMALL_FIELD_KERNELS.values() if kernel.isa.name == name]
        meant = exact or [k for k in SMALL_FIELD_KERNELS.values() if name in k.isa.names]
        usable = any(name in kernel.isa.names for kernel in kernels)
        if name == "all" or (usable and any(map(machine.runs, meant))):
            continue
        home = meant[0].isa.architecture
        if not any(name in kernel.isa.names for kernel in chosen):
            raise InputError(f"the chosen back ends have no {name} kernel.", "Drop --backend.")
        if home in machine.architecture:
            cause, where = f"{machine.cpu} or its compiler lacks them", "a machine that has them"
        else:
            cause = f"this CPU is {machine.architecture}, and emulated timings would mislead"
            where = f"{'an' if home[0] in 'Ax' else 'a'} {home} machine"
        steps = {f"To measure, run on {where}:": measure, "To choose by operation count:": estimate}
        width = max(map(len, steps))
        raise InputError(
            f"cannot time {name} kernels here: {cause}.",
            "\n".join(f"{step:{width}}  {command}" for step, command in steps.items() if command),
        )
    return kernels
