"""The command `check`."""

from gentune.api import requests
from gentune.api.console import notify
from gentune.toolchain.checks import check_bundle, require_passed
from gentune.toolchain.selftest import bundle_kernels
from gentune.toolchain.simulation.machine import chosen_machine
from gentune.toolchain.verdicts import Check, Outcome, Verdict


def check(arguments: requests.Check) -> None:
    bundle_kernels(arguments.folder)  # a wrong folder is named before a missing compiler
    machine = chosen_machine(arguments.cc, arguments.runner, arguments.simulate)
    verdicts = []
    for verdict in check_bundle(arguments.folder, machine, arguments.skip, arguments.cross, notify):
        verdicts.append(verdict)
        print(_line(verdict), flush=True)
    require_passed(verdicts, arguments.strict)


def _line(verdict: Verdict) -> str:
    kernel = f"{verdict.kernel}: " if verdict.kernel else ""
    places = ", ".join(verdict.architectures)
    match verdict.check, verdict.outcome:
        case (_, Outcome.FAILED) | (Check.STACK, _):
            return verdict.reason
        case Check.ANSWERS, Outcome.PASSED:
            return f"{kernel}passed the known answers"
        case Check.ANSWERS, _:
            return f"{kernel}not run, as {verdict.reason}"
        case Check.SECRETS, Outcome.PASSED:
            note = f"\n  ({verdict.reason})" if verdict.reason else ""
            return f"{kernel}no secret branch or address, by {verdict.tool}{note}"
        case Check.DIVISIONS, Outcome.PASSED:
            return f"{kernel}no division, on {places}"
    scope = f" on {places}" if places else f" by {verdict.tool}" if verdict.tool else ""
    return f"{kernel}{verdict.check.value} NOT checked{scope}: {verdict.reason}"
