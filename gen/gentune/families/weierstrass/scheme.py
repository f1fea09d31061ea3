"""Settles how each kernel multiplies points: the plan's methods, within its bytes for tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gentune.backends.kernels import Kernel
from gentune.errors import InputError
from gentune.families.weierstrass.comb import Comb
from gentune.families.weierstrass.naf import table_width
from gentune.plan import FIXED, LADDER, VARIABLE, Method, Plan

if TYPE_CHECKING:
    from gentune.families.weierstrass.family import Weierstrass


@dataclass(frozen=True)
class Scheme:
    comb: Comb | None = None  # without one, the ladder serves
    variable: Method = LADDER
    naf_width: int = 0  # of the generator's digits, if public scalars may have their own paths
    is_small: bool = False  # then the variable base's method serves in the ladder's place

    def __str__(self) -> str:
        plain = self.variable if self.is_small else LADDER
        return f"fixed base by {self.comb or plain}, variable base by {self.variable}"


def schemes(family: "Weierstrass", plan: Plan, kernels: Sequence[Kernel]) -> dict[Kernel, Scheme]:
    """Kernels of one back end share a table if they agree on it. Tables share the bytes evenly."""
    if not family.roles:
        return dict.fromkeys(kernels, Scheme(is_small=plan.is_small))
    fixed = {kernel: method_for(family, plan, kernel, FIXED) for kernel in kernels}
    tables = {(kernel.backend, method) for kernel, method in fixed.items() if method != LADDER}
    bits = 8 * (plan.table_bytes // max(1, len(tables)))
    return {
        kernel: Scheme(
            _comb(family, method, bits // kernel.backend.entry_bits(plan.target.field)),
            method_for(family, plan, kernel, VARIABLE),
            table_width(8 * plan.table_bytes // kernel.backend.entry_bits(plan.target.field))
            * (kernel.lanes == 1 and not plan.is_small),
            plan.is_small,
        )
        for kernel, method in fixed.items()
    }


def method_for(family: "Weierstrass", plan: Plan, kernel: Kernel, role: str) -> Method:
    """The forced method, else a tuned one, else the usual one; always with its width."""
    forced = plan.method
    if forced and not family.allows(forced):
        raise InputError(
            f"the method {forced} needs {family.known[forced.name].needs}, and this is none.",
            "Choose another method, or let the plan choose.",
        )
    tuned = (methods[role] for methods in _own_first(family, plan, kernel) if role in methods)
    own = next(filter(family.allows, tuned), None)
    if plan.is_small:
        own = family.smallest_point_method() if role == VARIABLE else None
    if forced and role in family.methods[forced.name].roles:
        method = own if own and forced == Method(own.name) else forced
    elif role == FIXED:
        method = own or Method("comb")
    else:
        method = own or family.usual_point_method(family.cycles(plan, kernel))
    kind = family.methods[method.name]
    if method.width not in (0, *kind.widths):
        raise InputError(
            f"on this curve {method.name} takes a width of {kind.widths[0]} to {kind.widths[-1]}, "
            f"not {method.width}.",
            f"Choose one of those, or say just {method.name}.",
        )
    usual = kernel.backend.comb_teeth if role == FIXED else kind.raced
    return Method(method.name, method.width or usual[0]) if kind.widths else method


def _own_first(family: "Weierstrass", plan: Plan, kernel: Kernel) -> Iterator[Mapping[str, Method]]:
    """An untuned kernel follows a tuned one of its kind, and so shares that one's table."""
    yield plan.kernels[kernel.name].methods
    for name, entry in sorted(plan.kernels.items()):
        other = family.kernels[name]
        if other.backend is kernel.backend and (other.lanes == 1) == (kernel.lanes == 1):
            yield entry.methods


def _comb(family: "Weierstrass", method: Method, most_entries: int) -> Comb | None:
    """With the method's teeth, or as many as leave room for one comb."""
    kind = family.methods[method.name]
    for teeth in reversed([width for width in kind.widths if width <= method.width]):
        if kind.comb and (comb := kind.comb.fitting(family.curve, teeth, most_entries)):
            return comb
    return None
