"""Known reasons why discrete logarithms on a sound curve may be too easy."""

from functools import singledispatch

from gentune.reference.genus2.target import Genus2Target
from gentune.reference.primes import is_prime
from gentune.reference.target import Target

# NIST SP 800-57 asks for 112 bits of security, and SEC 1 for an embedding degree of 100 or more.
_LEAST_ORDER_BITS = 224
_LEAST_EMBEDDING_DEGREE = 100


@singledispatch
def weaknesses(target: Target) -> list[str]:
    """Sentences in plain ASCII. An empty list is no proof of security."""
    if target.curve is None:
        return []
    order, m = target.curve.order, target.field.degree
    found = []
    if (bits := order.bit_length()) < _LEAST_ORDER_BITS:
        found.append(
            f"The order has {bits} bits, under the {_LEAST_ORDER_BITS} that new keys need: "
            f"it gives at most {bits // 2} bits of security."
        )
    # Over a tower on a prime degree, descent reaches only a few curves; see docs/security.md.
    if not is_prime(target.field.base.degree):
        found.append(
            f"The field degree {target.field.base.degree} is composite, "
            "so the field is open to Weil descent, "
            "which breaks some curves over such fields."
        )
    for k in range(1, _LEAST_EMBEDDING_DEGREE):
        if pow(2, m * k, order) == 1:
            found.append(
                f"The embedding degree is only {k}, so a pairing moves discrete logarithms "
                f"into GF(2^{m * k}) (the MOV attack)."
            )
            break
    return found


@weaknesses.register
def _(target: Genus2Target) -> list[str]:
    return [
        f"This curve gives about {target.security_bits} bits of security, under the "
        f"{_LEAST_ORDER_BITS // 2} that new keys need. Its field is open to Weil descent and index "
        f"calculus, which its authors put at 2^{int(target.curve.index_calculus_bits)} steps."
    ]
