"""Puts a bundle through every check, and decides whether it passed."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gentune.errors import ToolError
from gentune.toolchain.constant_time import memory_sanitizer, valgrind
from gentune.toolchain.divisions import ARCHITECTURES, Division, cross_compiler, scan
from gentune.toolchain.machine import Machine
from gentune.toolchain.selftest import bundle_kernels, run_selftest
from gentune.toolchain.simulation.machine import Simulator
from gentune.toolchain.verdicts import Check, Outcome, Unavailable, Verdict

_CHECKERS = {"valgrind": valgrind, "msan": memory_sanitizer}  # the better one first
_OWN_TARGET = "this compiler's target"


def check_bundle(
    bundle: Path,
    machine: Machine,
    skip: Collection[str] = (),
    cross: bool = False,
    notify: Callable[[str], None] = lambda _: None,
) -> Iterator[Verdict]:
    """Verdicts, as they are reached. A wrong answer raises, since the rest would mean nothing."""
    kernels = bundle_kernels(bundle)
    running = run_selftest(bundle, machine)
    absent = [name for name in kernels if name not in running]
    for name in running:
        yield Verdict(Check.ANSWERS, Outcome.PASSED, name)
    for name in absent:
        reason = "this compiler or CPU lacks its instructions"
        yield Verdict(Check.ANSWERS, Outcome.LEFT_OUT, name, reason=reason)
    if isinstance(machine, Simulator):
        from gentune.toolchain.simulation import traces

        yield from traces.verdicts(bundle, machine, notify)
    else:
        yield from _secrets(bundle, machine, running, skip, notify)
    for name in absent:
        yield Verdict(Check.SECRETS, Outcome.LEFT_OUT, name, reason="it does not run here")
    if "divisions" in skip:
        yield Verdict(Check.DIVISIONS, Outcome.LEFT_OUT, reason="they were skipped")
    else:
        notify("looking for divisions")
        yield from _divisions(bundle, machine, kernels, running, cross)


def require_passed(verdicts: Sequence[Verdict], strict: bool = False) -> None:
    """Raises on a finding and, if strict, on a check that should have run and did not."""
    if failures := [v for v in verdicts if v.outcome is Outcome.FAILED]:
        raise failures[0].error
    missed = [v for v in verdicts if v.outcome is Outcome.MISSED]
    if strict and missed:
        checks = " or the ".join(dict.fromkeys(v.check.value for v in missed))
        reasons = dict.fromkeys(f"{v.kernel or v.check.value}: {v.reason}" for v in missed)
        raise ToolError(
            f"no tool checked the {checks} in full.",
            "\n".join([*reasons, "Install what is missing, or drop --strict."]),
        )


def _secrets(
    bundle: Path,
    machine: Machine,
    kernels: Sequence[str],
    skip: Collection[str],
    notify: Callable[[str], None],
) -> Iterator[Verdict]:
    """Each kernel goes to the best tool that can run it."""
    if machine.runner.command:
        reason = "the checkers cannot work through --runner"
        yield from (Verdict(Check.SECRETS, Outcome.MISSED, name, reason=reason) for name in kernels)
        return
    obstacles: dict[str, list[str]] = {name: [] for name in kernels}
    unusable = []
    for option, find in _CHECKERS.items():
        if not obstacles:
            break
        try:
            if option in skip:
                raise Unavailable(f"{option} was skipped")
            checker = find(machine.compiler)
        except Unavailable as reason:
            for reasons in obstacles.values():
                reasons.append(str(reason))
            if option not in skip:
                unusable.append(Verdict(Check.SECRETS, Outcome.MISSED, "", option, (), str(reason)))
            continue
        # A weaker tool does not make up for a better one that is merely absent.
        yield from unusable
        notify(f"running {checker.name}")
        for verdict in checker.verdicts(bundle, list(obstacles)):
            if verdict.outcome is Outcome.MISSED:
                obstacles[verdict.kernel].append(verdict.reason)
            else:
                earlier = "; ".join(obstacles.pop(verdict.kernel))
                yield replace(verdict, reason=verdict.reason or earlier)
    for name, reasons in obstacles.items():
        yield Verdict(Check.SECRETS, Outcome.MISSED, name, reason="; ".join(reasons))


def _divisions(
    bundle: Path, machine: Machine, kernels: Sequence[str], running: Collection[str], cross: bool
) -> Iterator[Verdict]:
    built: dict[str, list[str]] = {}
    missed: dict[str, list[str]] = {}
    for place in [_OWN_TARGET, *(ARCHITECTURES if cross else ())]:
        try:
            own = machine.compiler
            compiler = own if place == _OWN_TARGET else cross_compiler(own, place)
            built[place] = scan(bundle, compiler, place)
        except Unavailable as reason:
            missed.setdefault(str(reason), []).append(place)
        except Division as found:
            yield Verdict(
                Check.DIVISIONS, Outcome.FAILED, "", "", (place,), found.cause, found.hint
            )
            return
    for name in kernels:
        if places := tuple(place for place, names in built.items() if name in names):
            yield Verdict(Check.DIVISIONS, Outcome.PASSED, name, architectures=places)
        if name in running and name not in built.get(_OWN_TARGET, ()):
            why = "it runs here, but was not found in this compiler's listing"
            yield Verdict(Check.DIVISIONS, Outcome.MISSED, name, reason=why)
        elif not places:
            why = "no compiler that was tried builds it" + ("" if cross else "; --cross tries more")
            outcome = Outcome.MISSED if cross else Outcome.LEFT_OUT
            yield Verdict(Check.DIVISIONS, outcome, name, reason=why)
    for why, others in missed.items():
        yield Verdict(Check.DIVISIONS, Outcome.MISSED, architectures=tuple(others), reason=why)
