"""The plan: a target, each kernel's decisions, and the options that shape the bundle."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from gentune.errors import InputError
from gentune.messages import quoted
from gentune.operations.orders import BIG
from gentune.reference.target import Target

MOST_CYCLES = 2**32 - 1
USUAL_TABLE_BYTES = 128 * 1024
PROFILES = SPEED, SMALL = "speed", "small"
ROLES = FIXED, VARIABLE = "fixed_base", "variable_base"


class Method(NamedTuple):
    """Of scalar multiplication, as plans and `--method` name it."""

    name: str
    width: int = 0  # of a window, or the teeth of a comb; 0 leaves it to the kernel

    def __str__(self) -> str:
        return f"{self.name}{self.width or ''}"


LADDER = Method("ladder")


class Cost(NamedTuple):
    """A routine takes `call` cycles, and `block` more for each block."""

    call: int
    block: int


@dataclass(frozen=True)
class KernelPlan:
    choices: Mapping[str, Any]
    measured_on: str | None = None  # a CPU, or None when the cost model or a person chose
    costs: Mapping[str, Cost] = field(default_factory=dict)
    methods: Mapping[str, Method] = field(default_factory=dict)  # by role; others are as usual
    is_shipped: bool = False  # taken from gen-tune's own plans, so `emit` can make it again
    inline: tuple[str, ...] | None = None  # the formulas to inline arithmetic in, if not the usual
    variants: Mapping[str, str] = field(default_factory=dict)  # by formula; else the model chooses
    is_simulated: bool = False  # then `measured_on` is the core that was simulated

    @property
    def origin(self) -> str:
        verb = "simulated" if self.is_simulated else "measured"
        return f"{verb} on {self.measured_on}" if self.measured_on else "estimated"

    @property
    def is_tuned(self) -> bool:
        """Whether it cost its owner a run of `tune`."""
        return bool(self.measured_on) and not self.is_shipped

    def tuned_on(self, cpu: str, costs: Mapping[str, Cost], is_simulated: bool = False) -> Self:
        return replace(
            self, measured_on=cpu, costs=costs, is_shipped=False, is_simulated=is_simulated
        )


@dataclass(frozen=True)
class Plan:
    target: Target
    kernels: Mapping[str, KernelPlan]
    method: Method | None = None  # forced on every kernel
    table_bytes: int = USUAL_TABLE_BYTES  # for all the bundle's combs together
    order: str = BIG
    ops: tuple[str, ...] = ()  # none means all
    single_header: bool = False
    selection: tuple[str, ...] = ()  # the kernels to emit, if not those that have entries
    profile: str = SPEED

    @property
    def is_small(self) -> bool:
        """Whether it takes one item at a time, in the least flash and RAM."""
        return self.profile == SMALL


def same_target(one: Target, other: Target) -> bool:
    """Under any name."""
    return (one.field, one.curve) == (other.field, other.curve)


def require_same_field(plan: Plan, origin: Path, target: Target) -> None:
    if plan.target.field != target.field:
        raise InputError(
            f"{origin} is a plan for {described(plan.target)}, not for {described(target)}.",
            "Give a plan for the same field, or make one with `gen-tune tune`.",
        )


def described(target: Target) -> str:
    return f"{quoted(target.name)} ({target.field_text})"
