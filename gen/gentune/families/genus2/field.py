"""Formulas on single elements."""

from gentune.reference.genus2.curves import Genus2Curve
from gentune.tracing.element import E, Mask
from gentune.tracing.formula import InOut, formula
from gentune.tracing.inversion import addition_chain


@formula
def mul(a: E, b: E) -> E:
    """a * b."""
    return a * b


@formula
def is_zero(a: E) -> Mask:
    """Whether a = 0."""
    return a.is_zero()


@formula
def invert(a: E, curve: Genus2Curve) -> E:
    """1/a, with 1/0 = 0: the conjugate, times the norm to the power p - 2."""
    exponent = f"{curve.field.prime - 2:b}"
    runs = [len(run) for run in exponent.split("0")]
    ones = {1: a.norm()}  # ones[n] is the norm to the power 2^n - 1
    for length in addition_chain(runs[0])[1:]:
        last = max(ones)
        ones[length] = ones[last].square(length - last) * ones[length - last]
    power, rest = ones[runs[0]], exponent[runs[0] :]
    while digits := rest.lstrip("0"):
        length = max(n for n in ones if digits.startswith("1" * n))
        power = power.square(len(rest) - len(digits) + length) * ones[length]
        rest = digits[length:]
    return power * a.conjugate()


@formula
def scaled(a: InOut[E], b: InOut[E], c: InOut[E], d: InOut[E], factor: E) -> tuple[E, ...]:
    """Four coordinates, each times the factor."""
    return a * factor, b * factor, c * factor, d * factor
