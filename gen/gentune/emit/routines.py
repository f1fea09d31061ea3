"""The routines that a kernel exports: the parts that each takes, and the work that it does."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from gentune.backends.backend import Cycles
from gentune.emit import parts, tau
from gentune.emit.gls import six_way
from gentune.emit.group import GROUP_ROUTINES
from gentune.emit.multipliers import Multiplier, ladder_work
from gentune.emit.parts import Part
from gentune.emit.scheme import Scheme
from gentune.formulas.inversion import addition_chain
from gentune.formulas.membership import halvings, traces_decide
from gentune.plans.plan import MOST_CYCLES, Cost
from gentune.reference.curve import Curve
from gentune.reference.field import Field
from gentune.reference.target import Target


class Needs(NamedTuple):
    """A routine's parts and, for the cost model, what it does to one block."""

    parts: tuple[Part, ...]
    products: float
    squares: float
    conversions: float
    inversions: int = 0  # which a group of blocks shares
    multipliers: tuple[Multiplier, ...] = ()


def _on_points(*own: Part) -> tuple[Part, ...]:
    return parts.INVERSION, parts.POINTS, *own


def _ladder(bits: int, *own: Part) -> Needs:
    return Needs(_on_points(*own), *ladder_work(bits), 5, 1)


def _by(method: Multiplier, *own: Part) -> Needs:
    return Needs(_on_points(*method.parts, *own), method.products, method.squares, 5, 1, (method,))


def _fixed_base(curve: Curve, scheme: Scheme) -> Needs:
    if not (comb := scheme.comb):
        return _ladder(curve.order.bit_length(), parts.GENERATOR_LADDER, parts.FIXED_BASE)
    if comb.by_tau:
        return _by(tau.comb(curve, comb.teeth, comb.spacing), parts.FIXED_BASE)
    if comb.affine:
        used = _on_points(parts.LOOKUP, parts.AFFINE_COMB, parts.FIXED_BASE)
        return Needs(used, 6.5 * comb.steps, 6 * comb.steps, 3, comb.steps)
    used = _on_points(parts.DOUBLINGS, parts.LOOKUP, parts.COMB, parts.FIXED_BASE)
    return Needs(used, 8.2 * comb.steps + 10, 4 * comb.steps, 3, 1)


def _variable_base(curve: Curve, scheme: Scheme) -> Needs:
    return _by(scheme.multiplier(curve), parts.VARIABLE_BASE)


def _any_base(curve: Curve, scheme: Scheme) -> Needs:
    if scheme.tau_width and (method := tau.any_point(curve, scheme.tau_width)):
        return _by(method)
    return _ladder(curve.order.bit_length(), parts.POINT_LADDER)


def _six_way(curve: Curve, _: Scheme) -> Needs:
    method = six_way(curve)
    return Needs(_on_points(*method.parts), method.products, method.squares, 4, 1, (method,))


def _in_subgroup(curve: Curve, scheme: Scheme) -> Needs:
    if traces_decide(curve):
        roots = halvings(curve) - 1
        return Needs(_on_points(parts.TRACES), 3 + 2 * roots, 3 + curve.field.degree * roots, 2)
    if method := tau.delta_test(curve, scheme.tau_width):
        return _by(method, parts.TRACES)
    return _ladder(curve.order.bit_length(), parts.POINT_LADDER, parts.ON_CURVE)


_FIELD, _INVERTING = (parts.FIELD,), (parts.INVERSION, parts.FIELD)
FIELD_ROUTINES = {
    "field_mul": Needs(_FIELD, 1, 0, 3),
    "field_sqr": Needs(_FIELD, 0, 1, 2),
    "field_sqrt": Needs(_FIELD, 0.5, 1, 2),
    "field_inv": Needs(_INVERTING, 0, 0, 2, 1),
    "block_pack": Needs(_FIELD, 0, 0, 1),
    "block_unpack": Needs(_FIELD, 0, 0, 1),
    "block_add": Needs(_FIELD, 0, 0.5, 0),
    "block_mul": Needs(_FIELD, 1, 0, 0),
    "block_sqr": Needs(_FIELD, 0, 1, 0),
    "block_inv": Needs(_INVERTING, 0, 0, 0, 1),
}
_CURVE_ROUTINES: Mapping[str, Callable[[Curve, Scheme], Needs]] = {
    "fixed_base": _fixed_base,
    "variable_base": _variable_base,
    "any_base": _any_base,
    "clear_cofactor": lambda curve, _: _ladder(curve.cofactor.bit_length(), parts.POINT_LADDER),
    "on_curve": lambda *_: Needs(_on_points(parts.ON_CURVE), 2, 3, 2),
    "in_subgroup": _in_subgroup,
    "add_points": lambda *_: Needs(_on_points(parts.ADDITION), 2, 6, 6, 1),
    "compress": lambda *_: Needs(_on_points(parts.COMPRESSION), 1, 1, 3, 1),
    "decompress": lambda c, _: Needs(_on_points(parts.DECOMPRESSION), 2, c.field.degree, 3, 1),
}
_WITHIN_GROUP: Mapping[str, Callable[[Curve, Scheme], Needs]] = {
    "": lambda *_: Needs(_on_points(), 0, 0, 3),
    "fixed_base": _fixed_base,
    "variable_base": _variable_base,
    "six_way": _six_way,
}
ROUTINES = (*FIELD_ROUTINES, *_CURVE_ROUTINES, *GROUP_ROUTINES)


def needs(routine: str, target: Target, scheme: Scheme) -> Needs:
    if routine in FIELD_ROUTINES:
        return FIELD_ROUTINES[routine]
    assert target.curve
    if own := GROUP_ROUTINES.get(routine):
        inner = _WITHIN_GROUP[own.around](target.curve, scheme)
        return inner._replace(
            parts=inner.parts + own.parts,
            products=inner.products + own.products,
            inversions=inner.inversions + own.inversions,
        )
    return _CURVE_ROUTINES[routine](target.curve, scheme)


def estimate(work: Needs, field: Field, cycles: Cycles, group: int) -> Cost:
    """The cost model's cycles for a routine whose blocks share an inversion `group` at a time."""
    m = field.base.degree
    one = (
        ((len(addition_chain(m - 1)) - 1) * cycles.mul + (m - 1) * cycles.square) * m / field.degree
    )
    link = 3 * cycles.mul + 45  # each link of the shared chain also waits for the one before
    shared = work.inversions * (one / group + link * (group > 1))
    block = work.products * cycles.mul + work.squares * cycles.square + shared
    block += work.conversions * cycles.convert
    call = 20 + cycles.square + max(0, work.inversions * one - shared)
    return Cost(min(MOST_CYCLES, round(call)), min(MOST_CYCLES, round(block) + 1))
