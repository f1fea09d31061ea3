from collections import Counter

import pytest

from gentune.formats.curves.target import load_target
from gentune.tracing.inversion import addition_chain, invert
from gentune.tracing.known import Known


# OEIS A003313.
@pytest.mark.parametrize(
    ("goal", "length"), [(1, 0), (2, 1), (15, 5), (127, 10), (162, 9), (191, 11), (607, 13)]
)
def test_chains_are_shortest(goal, length):
    chain = addition_chain(goal)
    assert (chain[0], chain[-1], len(chain) - 1) == (1, goal, length)
    assert all(chain[i] - chain[i - 1] in chain[:i] for i in range(1, len(chain)))


@pytest.mark.parametrize("name", ["gf2_2", "gf2_8", "gf2_233"])
def test_inversion_matches_euclid_at_the_stated_cost(name):
    field = load_target(name).field
    for value in (0, 1, 2, (1 << field.degree) - 1):
        inverse = invert(Known(field, value, Counter()), field)
        assert inverse.value == field.inv(value)
        links = len(addition_chain(field.degree - 1)) - 1
        assert (inverse.counts["M"], inverse.counts["S"]) == (links, field.degree - 1)
