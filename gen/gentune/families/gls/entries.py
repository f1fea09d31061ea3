"""What the GLS methods need of (x,s) coordinates, beyond weierstrass/xs.py.

An *entry* is X and S of a plain point with Z = 1, so that T = X.
"""

from gentune.families.weierstrass import xs
from gentune.reference.curve import Curve
from gentune.tracing.element import E, Mask, select
from gentune.tracing.formula import InOut, formula, hot_formula


def _psi(s: E, t: E, curve: Curve) -> tuple[E, E]:
    t = t.conjugate()
    return s.conjugate() + t * (curve.field.element(1 << curve.field.base.degree) ^ 1), t


@hot_formula
def orient_entry(x: InOut[E], s: InOut[E], twist: Mask, minus: Mask, curve: Curve) -> tuple[E, E]:
    """Apply psi to an entry where `twist` is set, and negate it where `minus` is."""
    twisted_s, twisted_x = _psi(s, x, curve)
    x = select(twist, twisted_x, x)
    return x, xs.negate_where(select(twist, twisted_s, s), x, minus)


@formula
def twist_plain(x: E, s: E, z: E, t: E, curve: Curve) -> tuple[E, E, E, E]:
    """psi of a point."""
    s, t = _psi(s, t, curve)
    return x.conjugate(), s, z.conjugate(), t


@formula
def twist_low(x: E, s: E, z: E, t: E, curve: Curve) -> tuple[E, ...]:
    """psi of a plain point, as a low one."""
    x, s, z, t = twist_plain(x, s, z, t, curve)
    return x, *xs.rescale_down(s, z, t, curve)


@formula
def to_entry(x: InOut[E], s: InOut[E], inverse_z: E) -> tuple[E, E]:
    """The entry for a plain point. Cost: 2M + S."""
    return x * inverse_z, s * inverse_z.square()


@hot_formula
def sum_of_entries(x1: E, s1: E, x2: E, s2: E, curve: Curve) -> tuple[E, E, E, E]:
    """The plain sum of two entries. Cost: 5M + S."""
    a, b, _ = xs.constants(curve)
    both, bb = x1 * x2, curve.field.square(b)
    e, f = both * curve.field.square(a), both.square()
    c, d = s1 * s2 + e, (s1 + x1) * (s2 + x2) + e
    x, z = (c + d) * b, f + bb
    return x, (c * bb + f * d) * b, z, x * z


@hot_formula
def leave_and_add(
    x: InOut[E], y: InOut[E], z: InOut[E], t: InOut[E], x2: E, s2: E, curve: Curve
) -> tuple[E, ...]:
    """End a chain of doublings by adding an entry; the two share a square. Cost: 7M + 2S."""
    xx = x.square()
    s = y + xx + t * (xs.constants(curve).a ^ 1)
    return xs.add_parts(z, s, xx, t, x2, s2, x2, curve)


@hot_formula
def window_step(
    x: InOut[E], s: InOut[E], z: InOut[E], t: InOut[E], x2: E, s2: E, width: int, curve: Curve
) -> tuple[E, ...]:
    """Double a plain point `width` times and add an entry, as one formula for two-way SIMD."""
    state = x, xs.enter_doublings(x, s, t, curve), z, t
    for _ in range(width):
        state = xs.chained_double(*state, curve)
    return leave_and_add(*state, x2, s2, curve)


@hot_formula
def key_step(
    x: InOut[E], s: InOut[E], z: InOut[E], t: InOut[E], x2: E, s2: E, curve: Curve
) -> tuple[E, ...]:
    """A window of two bits, which verification takes whatever the plan's method."""
    return window_step(x, s, z, t, x2, s2, 2, curve)


@hot_formula
def add_two_entries(
    x: InOut[E], s: InOut[E], z: InOut[E], t: InOut[E], x1: E, s1: E, x2: E, s2: E, curve: Curve
) -> tuple[E, ...]:
    """Add two entries to a plain point. Their own sum does not wait for it. Cost: 13M + 3S."""
    both = sum_of_entries(x1, s1, x2, s2, curve)
    return xs.add_plain(x, s, z, t, both[0], *xs.rescale_down(*both[1:], curve), curve)
