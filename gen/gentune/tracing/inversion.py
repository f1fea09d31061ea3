"""Inversion as a power (Itoh and Tsujii), along a shortest addition chain."""

from functools import cache
from itertools import count, pairwise

from gentune.reference.field import Field
from gentune.tracing.element import E, select
from gentune.tracing.formula import InOut, formula, hot_formula


@cache
def addition_chain(goal: int) -> tuple[int, ...]:
    """A shortest chain in which each term adds an earlier one to the last.

    Below 12509 no addition chain of any kind is shorter.
    """

    def extend(chain: tuple[int, ...], steps: int) -> tuple[int, ...] | None:
        last = chain[-1]
        if steps <= 1:
            return (*chain, goal) if goal - last in chain else None
        for term in reversed(chain):
            if last + term << steps - 1 < goal:
                break
            if last + term < goal and (found := extend((*chain, last + term), steps - 1)):
                return found
        return None

    if goal == 1:
        return (1,)
    return next(chain for steps in count(1) if (chain := extend((1,), steps)))


@formula
def invert(a: E, field: Field) -> E:
    """1/a, with 1/0 = 0. A tower inverts only the norm, which lies in its base field."""
    if field == field.base:
        return _inverse_power(a, field.degree)
    c0, c1 = a.halves()
    both = c0 + c1
    inverse = _inverse_power(both * c0 + c1.square(), field.base.degree)
    return (both * inverse).join(c1 * inverse)


def _inverse_power(a: E, degree: int) -> E:
    """a^(2^m - 2), so that 1/0 = 0. Cost: m - 1 squarings, and a product for each link."""
    powers = {1: a}  # k -> a^(2^k - 1)
    for k, following in pairwise(addition_chain(degree - 1)):
        powers[following] = powers[k].square(following - k) * powers[following - k]
    return powers[degree - 1].square()


@hot_formula
def nonzero(value: E) -> E:
    """The value, with 1 in the place of 0."""
    return select(value.is_zero(), value.constant(1), value)


@hot_formula
def batch_invert_forward(product: E, value: E) -> E:
    """Batch inversion (Montgomery's trick): extend the product, passing over zeros. Cost: 1M."""
    return select(value.is_zero(), product, product * value)


@hot_formula
def batch_invert_backward(inverse: InOut[E], product: E, value: E) -> tuple[E, E]:
    """From the inverse of an extended product, those of its value and its product. Cost: 2M."""
    is_zero = value.is_zero()
    return select(is_zero, value, inverse * product), select(is_zero, inverse, inverse * value)
