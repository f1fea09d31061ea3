"""Checks a bundle on a simulated core: other secrets must give the same trace of addresses."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, count, takewhile
from pathlib import Path

import numpy as np

from gentune.codegen.render import with_prefix
from gentune.toolchain.constant_time import bundle_prefix
from gentune.toolchain.simulation.machine import HOME, Simulator
from gentune.toolchain.simulation.processor import Processor, Trace
from gentune.toolchain.temporary import temporary_directory
from gentune.toolchain.verdicts import Check, Outcome, Verdict

_TURNS = 3  # noise, and two known answers with edge values
# It shows how many candidate nonces it rejected, so only runs that agree on that can be compared.
_RETRYING, _RETRYING_TURNS = "ecdsa_sign_deterministic", 12
_ADVICE = "If the bundle is unedited, try another compiler or optimisation level."


def verdicts(bundle: Path, machine: Simulator, notify: Callable[[str], None]) -> Iterator[Verdict]:
    """Of each kernel that runs there: on its branches and addresses, and on its stack."""
    processor = _loaded(bundle, machine)
    operations, bound = _names(processor, "operation_name"), processor.call("stack_bytes")
    tool = f"traces on {machine.cpu}"
    for i, kernel in enumerate(_names(processor, "kernel_name")):
        notify(f"tracing {kernel}")
        faults, depths = [], {}
        for j, name in enumerate(operations):
            if not processor.call("open_case", i, j):
                faults.append(f"{kernel}: {name} gave a wrong answer on {machine.cpu}.")
                continue
            traces = _traces(processor, name)
            depths[name] = max(trace.stack_bytes for trace in traces)
            if place := _parting(processor, name, traces):
                faults.append(f"{kernel}: {name} is not constant-time: {tool} part in {place}.")
        outcome = Outcome.FAILED if faults else Outcome.PASSED
        yield Verdict(Check.SECRETS, outcome, kernel, tool, (), "".join(faults[:1]), _ADVICE)
        name, depth = max(depths.items(), key=lambda each: each[1], default=("", 0))
        outcome = Outcome.FAILED if depth > bound else Outcome.PASSED
        taken = f"{kernel}: {name} took {depth:,} bytes of stack, where the header allows {bound:,}"
        yield Verdict(Check.STACK, outcome, kernel, tool, (), taken, _ADVICE)


def _loaded(bundle: Path, machine: Simulator) -> Processor:
    driver = (HOME / "simulation" / "secrets.c").read_text("utf-8")
    text = with_prefix(driver, bundle_prefix(bundle)) + "int main(void) { return 0; }\n"
    with temporary_directory({"driver/secrets.c": text}) as folder:
        flags = [f"-I{bundle.absolute() / 'selftest'}"]
        objects = machine.compiler.compile([folder / "driver" / "secrets.c"], flags=flags)
        objects += machine.compiler.compile(sorted(bundle.glob("*.c")), folder)
        return machine.load(machine.compiler.link(objects, folder / "secrets"))


def _names(processor: Processor, function: str) -> list[str]:
    return list(
        map(processor.text, takewhile(bool, (processor.call(function, i) for i in count())))
    )


def _traces(processor: Processor, name: str) -> list[Trace]:
    traces = [processor.trace("run_case", with_accesses=True)]
    for turn in [0] * _RETRYING_TURNS if name == _RETRYING else range(_TURNS):
        if not processor.call("vary_secrets", turn):
            break
        traces.append(processor.trace("run_case", with_accesses=True))
        if name == _RETRYING and _any_agree(traces):
            break
    return traces


def _any_agree(traces: Sequence[Trace]) -> bool:
    return any(x.hash == y.hash for x, y in combinations(traces, 2))


def _parting(processor: Processor, name: str, traces: Sequence[Trace]) -> str | None:
    """The function that ran last before two of them differ, if any do."""
    other = next((trace for trace in traces if trace.hash != traces[0].hash), None)
    if other is None or (name == _RETRYING and _any_agree(traces)):
        return None
    shared = min(len(traces[0].blocks), len(other.blocks))
    differ = np.flatnonzero((traces[0].blocks[:shared] != other.blocks[:shared]).any(axis=1))
    return processor.function_at(int(other.blocks[differ[0] - 1, 0])) if differ.size else name
