"""Roots of x^2 + x = c, by a table or along the same addition chains as inversion."""

from itertools import pairwise

from gentune.reference.field import Field
from gentune.tracing.element import E, select
from gentune.tracing.inversion import addition_chain

_LARGEST_TABLED = 576  # a table of half-traces grows as the square of the degree


def solve_quadratic(c: E, field: Field) -> E:
    """A root, if c has trace 0. In a tower it is otherwise one for c + u."""
    if field != field.base:
        c0, c1 = c.halves()
        x1 = solve_quadratic(c1, field.base)
        x1 = select((x1 + c0).parity(field.base.trace_mask), x1 + 1, x1)
        return solve_quadratic(c0 + x1.square(), field.base).join(x1)
    if field.degree % 2 == 0:
        return _solve_in_even_degree(c, field)
    if field.degree <= _LARGEST_TABLED:
        return c.half_trace()
    sums = {1: c}  # k -> the sum of c^(4^i) over i < k; the last is the half-trace
    for k, following in pairwise(addition_chain((field.degree + 1) // 2)):
        sums[following] = sums[k].square(2 * (following - k)) + sums[following - k]
    return sums[(field.degree + 1) // 2]


def _solve_in_even_degree(c: E, field: Field) -> E:
    """The sum of c^(2^i) d^(2^j) over i < j < m, for a constant d of trace 1."""
    conjugates = [field.trace_mask & -field.trace_mask]
    while len(conjugates) < field.degree:
        conjugates.append(field.square(conjugates[-1]))
    singles, pairs = {1: c}, {1: c.constant(0)}  # k -> those sums over indices below k
    for k, following in pairwise(addition_chain(field.degree)):
        low, high_conjugates = following - k, 0
        for conjugate in conjugates[low:following]:
            high_conjugates ^= conjugate
        across = singles[low] * c.constant(high_conjugates)
        pairs[following] = pairs[low] + pairs[k].square(low) + across
        singles[following] = singles[low] + singles[k].square(low)
    return pairs[field.degree]
