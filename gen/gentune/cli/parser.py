"""The command line's grammar."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from gentune import __version__
from gentune.emit.orders import BIG, ORDERS
from gentune.plans import methods

DEFAULT_BUDGET = 120.0
_CHECKS = ("valgrind", "msan", "divisions")
_CC = "the C compiler; default: $CC, clang, gcc or ziglang"
_LARGEST_POOL = 4096  # as in runtime/provider/provider.c
_TARGET = "a curve's name (B-233) or file, a polynomial (x^8+x^4+x^3+x+1, 0x11b), or gf2_M"


def make_parser(kind: type[ArgumentParser] = ArgumentParser) -> ArgumentParser:
    parser = kind(
        prog="gen-tune",
        description="Find the fastest arithmetic for a binary field, and write it as C.",
    )
    parser.add_argument("--version", action="version", version=f"gen-tune {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def command(name: str, handler: str, summary: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(handler=handler)
        return sub

    tune = command("tune", "tune:tune", "search, time, emit and self-test")
    tune.add_argument("target", metavar="TARGET|PLAN", help=f"{_TARGET}; or a plan to improve")
    _add_bundle_options(tune, "what this CPU runs")
    _add_machine_options(tune, on_cluster=True)
    tune.add_argument(
        "--budget", type=_seconds, metavar="SECONDS", help=f"default: {DEFAULT_BUDGET:.0f}"
    )
    tune.add_argument(
        "--estimate", action="store_true", help="time nothing: choose by the cost model"
    )
    tune.add_argument(
        "--exhaustive",
        action="store_true",
        help="time every whole strategy, with no default budget",
    )
    tune.add_argument(
        "--mixed", action="store_true", help="with --exhaustive: let a split call leaves and splits"
    )
    tune.add_argument(
        "--no-threshold",
        action="store_true",
        help="with --exhaustive: let a leaf be larger than a size that is split",
    )

    emit = command("emit", "emit:emit", "write a bundle, with no compiler and no timing")
    emit.add_argument("target", metavar="TARGET|PLAN", help=f"{_TARGET}; or a plan.json")
    _add_bundle_options(emit, "all, or those of the given PLAN")
    emit.add_argument("--plan", type=Path, help="take the choices from a plan over the same field")
    emit.add_argument("--cpu", help="prefer the plans that are shipped for this CPU family")
    emit.add_argument(
        "--check", action="store_true", help="write nothing, and fail unless DIR is up to date"
    )

    check = command("check", "check:check", "test a bundle's answers and its constant time")
    check.add_argument("folder", type=_folder, metavar="DIR", help="a bundle")
    _add_machine_options(check)
    check.add_argument(
        "--skip",
        type=_checks,
        default=[],
        metavar="NAME,...",
        help="leave out valgrind, msan or divisions",
    )
    check.add_argument(
        "--strict", action="store_true", help="fail if a kernel runs here but no tool checked it"
    )
    check.add_argument(
        "--cross", action="store_true", help="also look for divisions on other architectures (slow)"
    )

    merge = command("merge", "merge:merge", "join plans for one target, kernel by kernel")
    merge.add_argument(
        "plans",
        nargs="+",
        type=Path,
        metavar="PLAN",
        help="a measured kernel beats an estimated one; otherwise the plan named first wins",
    )
    merge.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")

    _add_provider_options(command("provider", "provider:provider", "build an OpenSSL provider"))

    show = command("show", "catalog:show", "print a target's parameters")
    show.add_argument("target", metavar="TARGET", help=_TARGET)
    listing = command("list", "catalog:list_curves", "list the named curves")

    bench = command("bench", "bench:bench", "time a target beside the CPU's limit and its peers")
    bench.add_argument("targets", nargs="+", metavar="TARGET|PLAN", help=f"{_TARGET}; or a plan")
    _add_kernel_options(bench, "what this CPU runs")
    _add_machine_options(bench)
    bench.add_argument(
        "--seconds", type=_seconds, default=5.0, help="of timing for each target; default: 5"
    )
    bench.add_argument(
        "--routing", action="store_true", help="also time a default context against each kernel"
    )
    bench.add_argument(
        "--scaling", action="store_true", help="also time calls of 10,000 and 100,000 items"
    )
    for sub in (show, listing, bench):
        sub.add_argument("--json", action="store_true", help="print JSON")
    _add_research_commands(command)
    return parser


def _add_research_commands(command: Callable[[str, str, str], ArgumentParser]) -> None:
    compare = command("compare", "study:compare", "time targets by kernel and method, with charts")
    compare.add_argument(
        "targets",
        nargs="+",
        metavar="TARGET|PLAN",
        help=f"{_TARGET}; a plan; `nist`, `genus2` or `all`",
    )
    _add_kernel_options(compare, "the kernels that this CPU uses for batches and single items")
    compare.add_argument(
        "--ops",
        type=_names,
        default=[],
        metavar="NAME,...",
        help="the functions to time, or `all`; default: those that `bench` times",
    )
    compare.add_argument(
        "--widths", action="store_true", help="time each method at every width that `tune` tries"
    )
    compare.add_argument(
        "--seconds", type=_seconds, default=2.0, help="of timing for each target; default: 2"
    )

    sweep = command("sweep", "study:sweep", "tune the product over a range of field sizes")
    sweep.add_argument("sizes", nargs="+", type=_sizes, metavar="SIZES", help="8..600, or 163")
    sweep.add_argument(
        "--step", type=_step, default=1, metavar="N", help="take every Nth size, and the last"
    )
    sweep.add_argument(
        "--budget", type=_seconds, default=30.0, metavar="SECONDS", help="for each; default: 30"
    )
    sweep.add_argument(
        "-o", "--output", type=_folder, default="sweep", metavar="DIR", help="default: sweep"
    )
    _add_selection(sweep, "each back end's widest that this CPU runs")
    for sub in (compare, sweep):
        _add_machine_options(sub, on_cluster=True)

    explain = command("explain", "explain:explain", "show a plan's splits, counts and runners-up")
    explain.add_argument(
        "target", metavar="TARGET|PLAN|DIR", help=f"{_TARGET}; a plan, or a folder from `tune`"
    )
    explain.add_argument("-o", "--output", type=_folder, metavar="DIR", help="draw the trees there")
    _add_selection(explain, "the plan's kernels for batches and single items")
    explain.add_argument("--cpu", help="prefer the plans that are shipped for this CPU family")

    report = command("report", "study:report", "join the results of several machines")
    report.add_argument(
        "folders", nargs="+", type=_folder, metavar="DIR", help="from `compare` or `sweep`"
    )
    for sub in (compare, report):
        sub.add_argument("-o", "--output", type=_folder, required=True, metavar="DIR")


def _add_selection(parser: ArgumentParser, default_isas: str) -> None:
    parser.add_argument(
        "--isa",
        type=_names,
        default=[],
        metavar="NAME,...",
        help=f"instruction sets; the portable fallback always stays; default: {default_isas}",
    )
    parser.add_argument(
        "--backend", type=_names, default=[], metavar="NAME,...", help="back ends; default: all"
    )


def _add_provider_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "targets", nargs="+", metavar="CURVE|PLAN", help="a binary curve that OpenSSL names, or all"
    )
    parser.add_argument("-o", "--output", type=_folder, required=True, metavar="DIR")
    parser.add_argument(
        "--openssl", type=_folder, metavar="PREFIX", help="the folder with its include/ and lib/"
    )
    parser.add_argument(
        "--pool",
        type=_pool,
        metavar="COUNT",
        help="the most keys and nonces to make ahead; 0 where processes may be cloned",
    )
    _add_kernel_options(parser, "what this CPU runs")
    parser.add_argument("--cc", metavar="COMMAND", help=_CC)
    parser.add_argument("--bench", action="store_true", help="also time it against plain OpenSSL")
    parser.add_argument("--seconds", type=_seconds, help="of timing; default: 3, and 2 a curve")
    parser.add_argument(
        "--runner", metavar="COMMAND", help="time through this, such as `taskset -c 1`"
    )


def _add_kernel_options(parser: ArgumentParser, default_isas: str) -> None:
    _add_selection(parser, default_isas)
    parser.add_argument(
        "--method",
        type=_method,
        metavar="NAME",
        help=f"force a method of scalar multiplication, where it applies: {methods.NAMES}",
    )
    parser.add_argument(
        "--table-bytes",
        type=_bytes,
        metavar="BYTES",
        help="for all the tables of the generator's multiples together; default: 128K",
    )


def _add_bundle_options(parser: ArgumentParser, default_isas: str) -> None:
    parser.add_argument("-o", "--output", type=_folder, required=True, metavar="DIR")
    _add_kernel_options(parser, default_isas)
    parser.add_argument("--prefix", help="of every file and symbol; default: the target's name")
    parser.add_argument(
        "--ops",
        type=_names,
        default=[],
        metavar="NAME,...",
        help="keep only these functions, such as field_mul,keygen; default: all",
    )
    parser.add_argument(
        "--order",
        type=str.lower,
        choices=ORDERS,
        default=BIG,
        help="of the bytes and bits in a field's items; default: big",
    )
    parser.add_argument(
        "--single-header", action="store_true", help="put the whole library in one header"
    )


def _add_machine_options(parser: ArgumentParser, on_cluster: bool = False) -> None:
    parser.add_argument("--cc", metavar="COMMAND", help=_CC)
    parser.add_argument(
        "--runner",
        metavar="COMMAND",
        help="run compiled programs through this, such as `ssh board` or `qemu-aarch64`",
    )
    if on_cluster:
        parser.add_argument(
            "--scheduler", metavar="ADDRESS", help="run on each CPU model of this Dask cluster"
        )


def _names(text: str) -> list[str]:
    names = sorted({name.strip().lower() for name in text.split(",")} - {""})
    if not names:
        raise ArgumentTypeError("give one or more names, with commas between them")
    return names


def _checks(text: str) -> list[str]:
    if unknown := [name for name in _names(text) if name not in _CHECKS]:
        raise ArgumentTypeError(f"{unknown[0]!r} is no check; choose from {', '.join(_CHECKS)}")
    return _names(text)


def _method(text: str) -> methods.Method:
    try:
        return methods.parse_method(text.lower())
    except ValueError as error:
        raise ArgumentTypeError(error) from None


def _bytes(text: str) -> int:
    if match := re.fullmatch(r"([0-9]{1,12}) ?(?:([KM])(?:i?B)?)?", text.strip(), re.IGNORECASE):
        return int(match[1]) << {"": 0, "K": 10, "M": 20}[(match[2] or "").upper()]
    raise ArgumentTypeError(f"{text!r} is not a number of bytes, such as 65536 or 64K")


def _folder(text: str) -> Path:
    if not text:
        raise ArgumentTypeError("give a folder; `.` is the current one")
    return Path(text)


def _sizes(text: str) -> range:
    match = re.fullmatch(r"([0-9]{1,9})(?:(?:\.\.|-)([0-9]{1,9}))?", text.strip())
    if match and (sizes := range(int(match[1]), int(match[2] or match[1]) + 1)):
        return sizes
    raise ArgumentTypeError(f"{text!r} is neither a size nor a rising range of them, like 8..600")


def _step(text: str) -> int:
    if re.fullmatch(r"0*[1-9][0-9]{0,8}", text.strip()):
        return int(text)
    raise ArgumentTypeError(f"{text!r} is not a positive whole number")


def _pool(text: str) -> int:
    if re.fullmatch("[0-9]{1,9}", text) and int(text) <= _LARGEST_POOL:
        return int(text)
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to {_LARGEST_POOL}")


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a positive number of seconds")
