"""Users' formulas: from Python to programs, their checks, and their form in plans."""

import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import cache
from keyword import iskeyword
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

import gentune
from gentune.data import data_folder
from gentune.errors import InputError
from gentune.families.registry import ALL_OPERATIONS, family_of
from gentune.formats.text_file import read_text
from gentune.messages import quoted
from gentune.reference.field import Field
from gentune.reference.program import Program, Step
from gentune.reference.target import Target
from gentune.tracing import programs
from gentune.tracing.formula import annotations, secret_parameters
from gentune.tracing.tracer import MOST_OPERATIONS

MOST_FORMULAS, MOST_ARRAYS = 20, 64
Function = Callable[..., Any]
_HINT = "A formula takes elements and returns them, with + - * / **, their methods and select."
_PUBLIC = ("field", "curve")
_C_WORDS = """alignas alignof asm auto bool case char const constexpr default do double enum extern
false float goto inline int long nullptr register restrict short signed sizeof static struct switch
true typedef typeof union unsigned void volatile"""
# How the names of kernels, tables and bodies start, which no file of C spells whole.
_FAMILIES_OF_NAMES = re.compile(
    r"(kernel|bitsliced|clmul|prime|powers|inward|outward|half_traces|k[0-9]+)(_|$)|.*_body$"
)


def formulas_in_file(path: Path) -> list[Function]:
    """Runs it as a module. What it prints goes with the notes, and not among the results."""
    text, module = read_text(path), ModuleType(f"gentune_formulas_{len(sys.modules)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.resolve().parent))
    try:
        with _blamed(str(path), ""), redirect_stdout(sys.stderr):
            exec(compile(text, str(path), "exec"), vars(module))
    finally:
        sys.path.remove(str(path.resolve().parent))
    marked = (x for x in vars(module).values() if inspect.isfunction(x) and hasattr(x, "is_hot"))
    found: list[Function] = [*dict.fromkeys(x for x in marked if x.__module__ == module.__name__)]
    if found:
        return found
    raise InputError(f"{path} defines no formula.", "Put @gentune.formula above each function.")


def with_functions(target: Target, functions: Iterable[Function]) -> Target:
    """In the place of any formulas that it has."""
    plain, found = replace(target, formulas=()), dict[str, Program]()
    for function in dict.fromkeys(functions):
        if not inspect.isfunction(function):
            raise TypeError(f"a formula must be a function, not {type(function).__name__}")
        code = inspect.unwrap(function).__code__
        with _blamed(f"{code.co_filename}:{code.co_firstlineno}", function.__name__):
            with redirect_stdout(sys.stderr):
                program = _traced(function, plain)
            _admit(program, plain, found)
    return replace(plain, formulas=tuple(found[name] for name in sorted(found)))


@contextmanager
def _blamed(place: str, name: str) -> Iterator[None]:
    """Any failure becomes a message, at the deepest line of the user's own file."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [x for x in frames if f"{place}:".startswith(f"{x.filename}:")]
        place = f"{own[-1].filename}:{own[-1].lineno}" if own else place
        cause = str(error)
        if isinstance(error, SyntaxError) and not own:
            place, cause = f"{error.filename}:{error.lineno or 1}", error.msg
        is_ours = frames[-1].filename.startswith(str(Path(gentune.__file__).parent))
        kind = "" if is_ours else f"{type(error).__name__}: "
        within = f"in the formula {name}: " if name else ""
        raise InputError(f"{place}: {within}{kind}{cause}", _HINT * bool(name and own)) from None


def _traced(function: Function, target: Target) -> Program:
    if not isinstance(target.field, Field):
        raise ValueError("formulas are for binary fields and their curves")
    name, parameters = function.__name__, inspect.signature(function).parameters
    if any(
        x.kind in (x.VAR_POSITIONAL, x.VAR_KEYWORD, x.POSITIONAL_ONLY) for x in parameters.values()
    ):
        raise ValueError("each parameter needs a name of its own, with no *, ** or /")
    public = {x: getattr(target, x) for x in _PUBLIC if x in parameters}
    if None in public.values():
        raise ValueError(f"it takes `curve`, and {quoted(target.name)} is only a field")
    # A parameter with a default keeps it.
    inputs = tuple(
        x for x in parameters if x not in public and parameters[x].default is parameters[x].empty
    )
    program = Program(name, "", inputs, (), (), name in family_of(target).replaceable())
    steps, results = programs.recorded(
        function, target.field, _input_kinds(program, target), public
    )
    summary = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())[:400]
    return replace(program, summary=summary, steps=steps, results=results)


def _input_kinds(program: Program, target: Target) -> dict[str, bool]:
    """Whether each is a mask."""
    if not program.is_variant:
        return dict.fromkeys(program.inputs, False)
    function = family_of(target).replaceable()[program.name].function
    kinds, every = secret_parameters(function), [x for x in annotations(function) if x != "variant"]
    if set(every) - {*kinds, *_PUBLIC}:
        raise ValueError("a built-in formula has this name, and takes no variants; rename it")
    if program.inputs != tuple(kinds):
        raise ValueError(
            f"a built-in formula has this name; rename it, or take ({', '.join(every)}) to race it"
        )
    return kinds


def _admit(program: Program, target: Target, found: dict[str, Program]) -> None:
    """Raises ValueError, saying what is wrong."""
    field, ops = target.field, {step.op for step in program.steps}
    if program.name.lower() in found:
        raise ValueError("another formula has this name, and C's macros ignore its case")
    if len(found) == MOST_FORMULAS:
        raise ValueError(f"a bundle may have at most {MOST_FORMULAS} formulas")
    if not program.inputs or not program.results:
        raise ValueError("it must take an element, and return one")
    read = [*program.results, *(x for step in program.steps for x in step.operands)]
    if not set(read).issuperset(
        range(len(program.inputs), len(program.inputs) + len(program.steps))
    ):
        raise ValueError("it has a step that nothing reads")
    if min(read) >= len(program.inputs):
        raise ValueError("its results depend on none of its inputs")
    if len(program.inputs) + len(program.results) > MOST_ARRAYS:
        raise ValueError(f"a formula may have at most {MOST_ARRAYS} inputs and results together")
    for op, _, detail in program.steps:
        if op in ("constant", "scale", "parity") and not _is_element(field, detail or 0):
            raise ValueError(f"the constant {detail:#x} is no element of GF(2^{field.degree})")
    if program.is_variant:
        family_of(target).check_variant(program)
    else:
        _check_name(program.name)
        last = (
            program.steps[x - len(program.inputs)]
            for x in program.results
            if x >= len(program.inputs)
        )
        if any(step.op in programs.MASK_STEPS for step in last):
            raise ValueError("it returns a mask; select(mask, 1, 0) makes an element of one")
        if "half" in ops:
            raise ValueError("a tower's halves are only for variants of built-in formulas")
    found[program.name.lower()] = program


def _is_element(field: Field, value: int) -> bool:
    return not value >> 8 * field.byte_length and field.is_reduced(value)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z](_?[A-Za-z0-9]){0,59}", name) or len(name) > 60:
        raise ValueError(
            "its name must have up to 60 ASCII letters, digits and single underscores between "
            "them, and start with a small letter"
        )
    if name in _C_WORDS.split():
        raise ValueError("its name is a word of C; rename it")
    if name.lower() in _taken_names() or _FAMILIES_OF_NAMES.match(name):
        raise ValueError("the bundle has that name already; rename it")


@cache
def _taken_names() -> set[str]:
    """All that the C gives the bundle's prefix, or a NAME_HAS_ macro."""
    paths = (
        path for folder in ("runtime", "templates") for path in data_folder(folder).rglob("*.*")
    )
    text = "".join(path.read_text("utf-8") for path in paths if path.is_file())
    found = re.findall(r"\bNAME_(?:HAS_(\w+)|([a-z]\w*)(?!\w|\.h))", text)
    return {(macro or name).lower() for macro, name in found} | ALL_OPERATIONS.keys()


class Stored(msgspec.Struct, kw_only=True, omit_defaults=True):
    summary: str = ""
    inputs: tuple[str, ...]
    steps: tuple[str, ...]  # as "mul 0 1" or "scale 4 0x1b"
    results: tuple[int, ...]


def stored(program: Program) -> Stored:
    steps = (
        " ".join([op, *map(str, operands), *([] if detail is None else [hex(detail)])])
        for op, operands, detail in program.steps
    )
    return Stored(
        summary=program.summary, inputs=program.inputs, steps=tuple(steps), results=program.results
    )


def with_stored(target: Target, entries: Mapping[str, Stored]) -> Target:
    """No code of the user's runs. Raises ValueError, saying what is wrong."""
    found: dict[str, Program] = {}
    for name, entry in entries.items():
        try:
            _admit(_restored(name, entry, target), target, found)
        except (ValueError, TypeError) as error:
            raise ValueError(f"in {quoted(name)}: {error}") from None
        except (LookupError, AttributeError, StopIteration):
            raise ValueError(
                f"in {quoted(name)}: a step or a result is not as it was written"
            ) from None
    return replace(target, formulas=tuple(found[name] for name in sorted(found)))


def _restored(name: str, entry: Stored, target: Target) -> Program:
    """A run on traced elements shows that each step has operands of the right kind."""
    if not isinstance(field := target.field, Field):
        raise ValueError("formulas are for binary fields and their curves")
    if len(entry.steps) > 2 * MOST_OPERATIONS:
        raise ValueError(f"a formula may have at most {MOST_OPERATIONS:,} operations")
    if len(set(entry.inputs)) < len(entry.inputs) or not all(
        x.isidentifier() and not iskeyword(x) for x in entry.inputs
    ):
        raise ValueError("its inputs need names of their own")
    steps = []
    for op, *words in (text.split() or [""] for text in entry.steps):
        detail = int(words.pop(), 16) if words and words[-1].startswith("0x") else None
        if (detail is not None) != (op in programs.DETAILED_STEPS) or (
            op == "square" and (detail or 0) >= field.degree
        ):
            raise ValueError(f"the step {quoted(op)} has the wrong constant")
        steps.append(Step(op, tuple(map(int, words)), detail))
    is_variant = name in family_of(target).replaceable()
    program = Program(name, entry.summary, entry.inputs, tuple(steps), entry.results, is_variant)
    programs.check_kinds(program, field, _input_kinds(program, target))
    return program
