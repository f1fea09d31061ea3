"""Reads the value of an option, as typed on a command line or as given in Python.

Each reader raises ValueError, saying what is wrong.
"""

import math
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from gentune.isa.cpus import CORES
from gentune.operations.orders import ORDERS
from gentune.plan import PROFILES, Method

CHECKS = ("valgrind", "msan", "divisions")
LARGEST_POOL = 4096  # as in runtime/provider/provider.c


def switch(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise ValueError(f"{value!r} is neither True nor False")


def text(value: object) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def path(value: object) -> Path:
    if not text(value):
        raise ValueError("give a path; `.` is the current folder")
    return Path(text(value))


def formulas(value: object) -> tuple[Path | Callable[..., object], ...]:
    """Files or, from Python, functions: one, or a list of them."""
    given = value if isinstance(value, list | tuple) else [value]
    return tuple(each if callable(each) else path(each) for each in given)


def names(value: object) -> tuple[str, ...]:
    """With commas between them, in a list, or both."""
    parts = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    found = {name.strip().lower() for part in parts for name in str(part).split(",")} - {""}
    if not found and list(parts):
        raise ValueError("give one or more names, with commas between them")
    return tuple(sorted(found))


def checks(value: object) -> tuple[str, ...]:
    if unknown := [name for name in names(value) if name not in CHECKS]:
        raise ValueError(f"{unknown[0]!r} is no check; choose from {', '.join(CHECKS)}")
    return names(value)


def method(value: object) -> Method:
    from gentune.families.registry import parse_method  # slow to import, and seldom needed

    return parse_method(str(value).lower())


def _one_of(kind: str, known: Iterable[str]) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (name := str(value).strip().lower()) in known:
            return name
        raise ValueError(f"{value!r} is no {kind}; choose from {', '.join(known)}")

    return read


order, profile = _one_of("order", ORDERS), _one_of("profile", PROFILES)
core = _one_of("core that can be simulated", CORES)


def byte_count(value: object) -> int:
    if match := re.fullmatch(r"([0-9]{1,12}) ?(?:([KM])(?:I?B)?)?", str(value).strip().upper()):
        return int(match[1]) << {None: 0, "K": 10, "M": 20}[match[2]]
    raise ValueError(f"{value!r} is not a number of bytes, such as 65536 or 64K")


def sizes(value: object) -> range:
    match = re.fullmatch(r"([0-9]{1,9})(?:(?:\.\.|-)([0-9]{1,9}))?", str(value).strip())
    if match and (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
        return span
    raise ValueError(f"{value!r} is neither a size nor a rising range of them, like 8..600")


def step(value: object) -> int:
    if re.fullmatch(r"0*[1-9][0-9]{0,8}", str(value).strip()):
        return int(str(value))
    raise ValueError(f"{value!r} is not a positive whole number")


def pool(value: object) -> int:
    if re.fullmatch("[0-9]{1,9}", str(value)) and int(str(value)) <= LARGEST_POOL:
        return int(str(value))
    raise ValueError(f"{value!r} is not a number from 0 to {LARGEST_POOL}")


def seconds(value: object) -> float:
    with suppress(ValueError):
        if 0 < float(str(value)) < math.inf:
            return float(str(value))
    raise ValueError(f"{value!r} is not a positive number of seconds")
