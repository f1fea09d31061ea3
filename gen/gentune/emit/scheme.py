"""Settles how each kernel multiplies points: the plan's methods, within its bytes for tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from gentune.backends.kernels import KERNELS, Kernel
from gentune.backends.representation import representation
from gentune.emit import gls, multipliers, tau
from gentune.emit.comb import Comb, fitting_comb
from gentune.errors import InputError
from gentune.plans.methods import LADDER, Method, usual_point_method
from gentune.plans.plan import Plan
from gentune.reference.curve import Curve

_MULTIPLIERS: Mapping[str, multipliers.Maker] = {
    "ladder": multipliers.ladder,
    "window": multipliers.window,
    **gls.MAKERS,
    "tau": tau.left_to_right,
    "tau-rtl": tau.right_to_left,
}


@dataclass(frozen=True)
class Scheme:
    comb: Comb | None = None  # without one, the ladder serves
    variable: Method = LADDER

    def multiplier(self, curve: Curve) -> multipliers.Multiplier:
        return _MULTIPLIERS[self.variable.name](curve, self.variable.width)

    @property
    def tau_width(self) -> int:
        """Of a tau-adic method for points, which a kernel's other such routines then share."""
        return self.variable.width if self.variable.name in ("tau", "tau-rtl") else 0

    def __str__(self) -> str:
        return f"fixed base by {self.comb or 'ladder'}, variable base by {self.variable}"


def schemes(plan: Plan, kernels: Sequence[Kernel]) -> dict[Kernel, Scheme]:
    """Kernels of one back end share a table if they agree on it. Tables share the bytes evenly."""
    curve = plan.target.curve
    if curve is None:
        return dict.fromkeys(kernels, Scheme())
    fixed = {kernel: method_for(plan, kernel, "fixed_base") for kernel in kernels}
    tables = {(kernel.backend, method) for kernel, method in fixed.items() if method != LADDER}
    share = plan.table_bytes // max(1, len(tables))
    return {
        kernel: Scheme(
            _comb(curve, method, share * 8 // kernel.backend.entry_bits(curve.field)),
            method_for(plan, kernel, "variable_base"),
        )
        for kernel, method in fixed.items()
    }


def method_for(plan: Plan, kernel: Kernel, role: str) -> Method:
    """The forced method, else a tuned one, else the usual one; always with its width."""
    curve = plan.target.curve
    assert curve
    if plan.method and not plan.method.family.applies(curve):
        raise InputError(
            f"the method {plan.method} needs {plan.method.family.needs}, and this is none.",
            "Choose another method, or let the plan choose.",
        )
    tuned = (methods[role] for methods in _own_first(plan, kernel) if role in methods)
    own = next((method for method in tuned if method.family.applies(curve)), None)
    if plan.method and role in plan.method.roles:
        method = own if own and plan.method == Method(own.name) else plan.method
    else:
        method = own or (Method("comb") if role == "fixed_base" else _usual(plan, kernel, curve))
    usual = kernel.backend.comb_teeth if role == "fixed_base" else method.family.raced_on(curve)
    if method.family.own_widths and method.width not in (0, *usual):
        raise InputError(
            f"on this curve {method.name} takes a width of {min(usual)} to {max(usual)}, "
            f"not {method.width}.",
            f"Choose one of those, or say just {method.name}.",
        )
    return Method(method.name, method.width or usual[0]) if method.widths else method


def _usual(plan: Plan, kernel: Kernel, curve: Curve) -> Method:
    """Which way tau-adic digits are best taken depends on the cost of a square."""
    usual = usual_point_method(curve)
    if usual.name != "tau":
        return usual
    choices = plan.kernels[kernel.name].choices
    cycles = kernel.backend.cycles(representation(curve.field, choices).inner, kernel.isa, choices)

    def cost(method: Method) -> float:
        work = Scheme(variable=method).multiplier(curve)
        return work.products * cycles.mul + work.squares * cycles.square

    return min(usual, usual._replace(name="tau-rtl"), key=cost)


def _own_first(plan: Plan, kernel: Kernel) -> Iterator[Mapping[str, Method]]:
    """An untuned kernel follows a tuned one of its kind, and so shares that one's table."""
    yield plan.kernels[kernel.name].methods
    for name, entry in sorted(plan.kernels.items()):
        other = KERNELS[name]
        if other.backend is kernel.backend and (other.lanes == 1) == (kernel.lanes == 1):
            yield entry.methods


def _comb(curve: Curve, method: Method, most_entries: int) -> Comb | None:
    """With the method's teeth, or as many as leave room for one comb."""
    for teeth in reversed([width for width in method.widths if width <= method.width]):
        if comb := fitting_comb(curve, method.name, teeth, most_entries):
            return comb
    return None
