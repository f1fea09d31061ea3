"""One record for each command. Its fields are the command's flags and Python's keywords."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Self, get_type_hints

from gentune.api import values
from gentune.errors import InputError
from gentune.messages import did_you_mean
from gentune.plan import Method

DEFAULT_BUDGET = 120.0
_TARGET = "a curve's name (B-233) or file, a polynomial (x^8+x^4+x^3+x+1, 0x11b), or gf2_M"


class Option(NamedTuple):
    read: Callable[[Any], object]
    metavar: str
    help: str | None = None
    positional: bool = False
    many: bool = False  # each of one or more values is read by itself

    @property
    def is_list(self) -> bool:
        return self.read in (values.names, values.checks, values.formulas)


def _switch(help: str) -> Option:
    return Option(values.switch, "", help)


def _names(help: str) -> Option:
    return Option(values.names, "NAME,...", help)


def _seconds(help: str) -> Option:
    return Option(values.seconds, "SECONDS", help)


def _target(metavar: str, also: str = "", many: bool = False) -> Option:
    return Option(values.text, metavar, _TARGET + also, True, many)


Names = tuple[str, ...]
Json = Annotated[bool, _switch("print JSON")]
Cpu = Annotated[
    str | None, Option(values.text, "CPU", "prefer the plans that are shipped for this CPU family")
]
Force = Annotated[bool, _switch("replace files that were edited, or that hold a tuned plan")]
Profile = Annotated[
    str | None,
    Option(values.profile, "PROFILE", "speed (default), or small: the least flash and RAM"),
]
Simulate = Annotated[
    str | None,
    Option(values.core, "CORE", "run on a simulated cortex-m4, rv64 or cortex-a55"),
]
Formulas = Annotated[
    tuple[Path | Callable[..., object], ...],
    Option(values.formulas, "FILE.py", "run this file, and add its formulas"),
]
Cc = Annotated[
    str | None,
    Option(values.text, "COMMAND", "the C compiler; default: $CC, clang, gcc or ziglang"),
]
Scheduler = Annotated[
    str | None, Option(values.text, "ADDRESS", "run on each CPU model of this Dask cluster")
]


@dataclass(frozen=True, kw_only=True)
class Request:
    """A subclass's docstring is the command's help, and its first line the summary."""

    handler: ClassVar[str]  # module:function, within gentune.api.commands
    command_line: str = field(default="", compare=False)  # what results say made them

    @classmethod
    def options(cls) -> dict[str, Option]:
        hints = get_type_hints(cls, include_extras=True)
        return {f.name: hints[f.name].__metadata__[0] for f in fields(cls) if f.compare}

    @classmethod
    def of(cls, given: Mapping[str, Any], command_line: str = "") -> Self:
        """From unchecked values. None leaves an option out, as does False unless it is a switch."""
        options, read = cls.options(), dict[str, Any]()
        for name, value in given.items():
            flag, option = "--" + name.replace("_", "-"), options.get(name)
            if value is None or (value is False and not (option and option.read is values.switch)):
                continue
            if option is None:
                near = did_you_mean(name, {key: key for key in options})
                hint = f"{near}The keywords are the command's flags, with _ for -."
                raise InputError(f"unrecognized option {flag}.", hint)
            try:
                read[name] = tuple(map(option.read, value)) if option.many else option.read(value)
            except ValueError as error:
                label = option.metavar if option.positional else flag
                raise InputError(f"{label}: {error}.", "--help describes each option.") from None
        return cls(command_line=command_line, **read)

    def run(self) -> None:
        module, function = self.handler.split(":")
        getattr(import_module(f"gentune.api.commands.{module}"), function)(self)


@dataclass(frozen=True, kw_only=True)
class Selecting(Request):
    isa: Annotated[Names, _names("instruction sets; the portable fallback always stays")] = ()
    backend: Annotated[Names, _names("back ends; default: all")] = ()


@dataclass(frozen=True, kw_only=True)
class Multiplying(Selecting):
    method: Annotated[
        Method | None,
        Option(
            values.method, "NAME", "force a method of scalar multiplication, as ladder or comb6"
        ),
    ] = None
    table_bytes: Annotated[
        int | None,
        Option(
            values.byte_count,
            "BYTES",
            "for all the generator's tables together; default: 128K, or 0 if small",
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class Compiling(Request):
    cc: Cc = None
    runner: Annotated[
        str | None,
        Option(values.text, "COMMAND", "run programs through this, as `ssh board` or `taskset 1`"),
    ] = None


@dataclass(frozen=True, kw_only=True)
class Writing(Request):
    output: Annotated[Path, Option(values.path, "DIR")]
    force: Force = False


@dataclass(frozen=True, kw_only=True)
class Bundling(Multiplying, Writing):
    """An option that is left out is taken from the plan, if the target is one."""

    target: Annotated[str, _target("TARGET|PLAN", "; or a plan.json")]
    prefix: Annotated[
        str | None, Option(values.text, "NAME", "of every file and symbol; default: the target's")
    ] = None
    kernels: Annotated[
        Names, _names("keep only these, or `lean`: the fewest that stay fast on common CPUs")
    ] = ()
    ops: Annotated[Names, _names("keep only these functions, as field_mul,keygen; or `all`")] = ()
    order: Annotated[
        str | None,
        Option(values.order, "ORDER", "of a field's items: big (default), little, ghash or uint"),
    ] = None
    strategy: Annotated[
        Names, Option(values.names, "STEPS", "force bitsliced steps, as 43K251,30K63")
    ] = ()
    single_header: Annotated[bool | None, _switch("put the whole library in one header")] = None
    profile: Profile = None
    formulas: Formulas = ()


@dataclass(frozen=True, kw_only=True)
class Tune(Bundling, Compiling):
    """search, time, emit and self-test

    By default it tunes the kernels that this CPU runs."""

    handler = "tune:tune"
    budget: Annotated[float | None, _seconds(f"default: {DEFAULT_BUDGET:.0f}")] = None
    estimate: Annotated[bool, _switch("time nothing: choose by the cost model")] = False
    exhaustive: Annotated[bool, _switch("time every whole strategy; no default budget")] = False
    mixed: Annotated[bool, _switch("with --exhaustive: let a split call leaves and splits")] = False
    no_threshold: Annotated[
        bool, _switch("with --exhaustive: let a leaf be larger than a size that is split")
    ] = False
    scheduler: Scheduler = None
    simulate: Simulate = None


@dataclass(frozen=True, kw_only=True)
class Emit(Bundling):
    """write a bundle, with no compiler and no timing

    By default it has every kernel, or those of the given plan."""

    handler = "emit:emit"
    plan: Annotated[
        Path | None, Option(values.path, "PLAN", "take the choices from a plan over the same field")
    ] = None
    cpu: Cpu = None
    check: Annotated[bool, _switch("write nothing, and fail unless DIR is up to date")] = False
    verbose: Annotated[bool, _switch("say where each kernel's choices come from")] = False


@dataclass(frozen=True, kw_only=True)
class Check(Compiling):
    """test a bundle's answers and its constant time"""

    handler = "check:check"
    folder: Annotated[Path, Option(values.path, "DIR", "a bundle", True)]
    skip: Annotated[
        Names, Option(values.checks, "NAME,...", "leave out valgrind, msan or divisions")
    ] = ()
    strict: Annotated[bool, _switch("fail if a check that should have run did not")] = False
    cross: Annotated[bool, _switch("also look for divisions on other architectures")] = False
    simulate: Simulate = None


@dataclass(frozen=True, kw_only=True)
class Size(Request):
    """print a bundle's flash, context and stack"""

    handler = "size:size"
    folder: Annotated[Path, Option(values.path, "DIR", "a bundle", True)]
    cc: Cc = None
    json: Json = False


@dataclass(frozen=True, kw_only=True)
class Merge(Request):
    """join plans for one target, kernel by kernel

    A measured kernel beats an estimated one; otherwise the plan named first wins."""

    handler = "merge:merge"
    plans: Annotated[tuple[Path, ...], Option(values.path, "PLAN", None, True, True)]
    output: Annotated[Path, Option(values.path, "FILE")]
    force: Force = False


@dataclass(frozen=True, kw_only=True)
class Provider(Multiplying, Compiling, Writing):
    """build an OpenSSL provider

    By default it has the kernels that this CPU runs."""

    handler = "provider:provider"
    targets: Annotated[
        Names,
        Option(values.text, "CURVE|PLAN", "a binary curve that OpenSSL names, or all", True, True),
    ]
    openssl: Annotated[
        Path | None, Option(values.path, "PREFIX", "the folder with its include/ and lib/")
    ] = None
    pool: Annotated[
        int | None,
        Option(values.pool, "COUNT", "keys and nonces to make ahead; 0 if processes may be cloned"),
    ] = None
    bench: Annotated[bool, _switch("also time it against plain OpenSSL")] = False
    seconds: Annotated[float | None, _seconds("of timing; default: 3, and 2 a curve")] = None


@dataclass(frozen=True, kw_only=True)
class Show(Request):
    """print a target's parameters"""

    handler = "catalog:show"
    target: Annotated[str, _target("TARGET")]
    json: Json = False


@dataclass(frozen=True, kw_only=True)
class List(Request):
    """list the named curves"""

    handler = "catalog:list_curves"
    json: Json = False


@dataclass(frozen=True, kw_only=True)
class Bench(Multiplying, Compiling):
    """time a target beside the CPU's limit and its peers

    By default it times the kernels that this CPU runs. Plans for one target race together."""

    handler = "bench:bench"
    targets: Annotated[Names, _target("TARGET|PLAN", "; or a plan", many=True)]
    seconds: Annotated[float, _seconds("of timing for each target; default: 5")] = 5.0
    routing: Annotated[bool, _switch("also time a default context against each kernel")] = False
    scaling: Annotated[bool, _switch("also time calls of 10,000 and 100,000 items")] = False
    profile: Profile = None
    formulas: Formulas = ()
    simulate: Simulate = None
    json: Json = False


@dataclass(frozen=True, kw_only=True)
class Compare(Multiplying, Compiling, Writing):
    """time targets by kernel and method, with charts

    By default it times the kernels that this CPU uses for batches and single items."""

    handler = "study:compare"
    targets: Annotated[Names, _target("TARGET|PLAN", "; a plan; `nist`, `genus2` or `all`", True)]
    ops: Annotated[Names, _names("the functions to time, or `all`; default: as `bench`")] = ()
    widths: Annotated[bool, _switch("time each method at every width that `tune` tries")] = False
    seconds: Annotated[float, _seconds("of timing for each target; default: 2")] = 2.0
    jobs: Annotated[
        int | None, Option(values.step, "N", "the targets to build at a time; default: the cores")
    ] = None
    scheduler: Scheduler = None


@dataclass(frozen=True, kw_only=True)
class Sweep(Selecting, Compiling, Writing):
    """tune the product over a range of field sizes

    By default it tunes each back end's widest kernel that this CPU runs."""

    handler = "study:sweep"
    sizes: Annotated[tuple[range, ...], Option(values.sizes, "SIZES", "8..600, or 163", True, True)]
    output: Annotated[Path, Option(values.path, "DIR", "default: sweep")] = Path("sweep")
    step: Annotated[int, Option(values.step, "N", "take every Nth size, and the last")] = 1
    budget: Annotated[float, _seconds("for each size; default: 30")] = 30.0
    scheduler: Scheduler = None


@dataclass(frozen=True, kw_only=True)
class Explain(Selecting):
    """show a plan's splits, counts and runners-up

    By default it shows the plan's kernels for batches and single items."""

    handler = "explain:explain"
    target: Annotated[str, _target("TARGET|PLAN|DIR", "; a plan, or a folder from `tune`")]
    output: Annotated[Path | None, Option(values.path, "DIR", "draw the trees there")] = None
    force: Force = False
    cpu: Cpu = None
    formulas: Formulas = ()


@dataclass(frozen=True, kw_only=True)
class Report(Writing):
    """join the results of several machines"""

    handler = "study:report"
    folders: Annotated[
        tuple[Path, ...], Option(values.path, "DIR", "from `compare` or `sweep`", True, True)
    ]


REQUESTS = (
    *(Tune, Emit, Check, Size, Merge, Provider, Show, List),
    *(Bench, Compare, Sweep, Explain, Report),
)
