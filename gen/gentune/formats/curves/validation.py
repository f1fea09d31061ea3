"""The checks that every field and curve passes before code is generated for it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import isqrt

from gentune.errors import InputError
from gentune.reference import poly
from gentune.reference.curve import Curve
from gentune.reference.edwards import Edwards
from gentune.reference.field import MAX_DEGREE, MIN_DEGREE, Field
from gentune.reference.primes import is_prime
from gentune.reference.tower import Tower

_SAMPLE_POINTS = 8
_MOST_TRIED_POINTS = 64
_MAX_COUNTED_DEGREE = 12


def check_degree(m: int) -> None:
    hint = f"Choose a degree from {MIN_DEGREE} to {MAX_DEGREE}."
    degree = f"degree {m}" if m.bit_length() <= 64 else "the degree"
    if m > MAX_DEGREE:
        raise InputError(f"{degree} is above the supported limit of {MAX_DEGREE}", hint)
    if m < MIN_DEGREE:
        raise InputError(f"{degree} is too low for a field polynomial", hint)


def checked_field(modulus: int) -> Field:
    if modulus == 0:
        raise InputError("the zero polynomial defines no field", "Give an irreducible one.")
    m = poly.degree(modulus)
    check_degree(m)
    if not poly.is_irreducible(modulus):
        raise InputError(
            f"{_in_brief(modulus)} is reducible over GF(2): {_why_reducible(modulus)}",
            f"Check it against its source. The target gf2_{m} chooses an irreducible one.",
        )
    return Field(modulus)


def checked_tower(base: Field) -> Tower:
    if base.degree % 2 == 0:
        raise InputError(
            f"a tower needs a base field of odd degree, not {base.degree}",
            "In a field of even degree u^2 = u + 1 has roots already. Check the modulus.",
        )
    check_degree(2 * base.degree)
    return Tower(base.modulus)


def checked_curve(
    field: Field,
    a: int,
    b: int,
    generator: tuple[int, int] | bytes | None,
    order: int,
    cofactor: int | None,
) -> Curve:
    """The generator may be a SEC 1 string. It and the cofactor may be unknown."""
    check_equation(field, a, b)
    # The group law needs only the equation, so it can vet the rest before that is filled in.
    curve = Curve(field, a, b, generator=(0, 0), order=order, cofactor=0)
    if generator is None:
        generator = _derived_generator(curve, cofactor)
    curve = replace(curve, generator=_checked_generator(curve, generator))
    _check_order(curve)
    return replace(curve, cofactor=_checked_cofactor(curve, cofactor))


def check_equation(field: Field, a: int, b: int) -> None:
    _check_reduced(field, a=a, b=b)
    if b == 0:
        raise InputError(
            "b = 0 makes the curve singular", "Check b, and that a and b are in order."
        )


def checked_edwards(field: Field, d1: int, d2: int) -> Edwards:
    _check_reduced(field, d1=d1, d2=d2)
    if not (curve := Edwards(field, d1, d2)).k or not d1:
        cause = "d2 = d1^2 + d1" if d1 else "d1 = 0"
        raise InputError(f"{cause} makes the curve singular", "Check d1 and d2.")
    return curve


def _derived_generator(curve: Curve, cofactor: int | None) -> tuple[int, int]:
    """By the rule in docs/curve-files.md."""
    _check_prime(curve)
    cofactor = _checked_cofactor(curve, cofactor)
    power = 1  # of the order, in the count
    while cofactor % curve.order == 0:
        cofactor, power = cofactor // curve.order, power + 1
    for point in islice(_points(curve), _MOST_TRIED_POINTS):
        least = min(point, (point[0], point[0] ^ point[1]))
        if multiple := curve.multiply(cofactor, least):
            for _ in range(power):
                if (following := curve.multiply(curve.order, multiple)) is None:
                    return multiple
                multiple = following
            break
    raise InputError(
        "no generator can be derived, as cofactor * order is not the count of the curve's points",
        "Check the order and the coefficients. Without an order, PARI/GP counts the points.",
    )


def _points(curve: Curve) -> Iterator[tuple[int, int]]:
    """One for each x that has any, but for 0."""
    field = curve.field
    # In a tower the base field has trace 0, so on a GLS curve none of it is the x of a point.
    is_twist = field != field.base and not field.halves(curve.b)[1] and field.trace(curve.a)
    numbers = range(1 << field.base.degree if is_twist else 1, 1 << field.degree)
    return filter(None, map(curve.lift, map(field.element, numbers)))


def hasse_interval(field: Field) -> tuple[int, int]:
    """The fewest and the most points that a curve over the field can have."""
    size = 1 << field.degree
    spread = isqrt(4 * size)
    return size + 1 - spread, size + 1 + spread


def _in_brief(modulus: int) -> str:
    if modulus.bit_count() > 9:
        return f"the polynomial of degree {poly.degree(modulus)}"
    return poly.to_text(modulus)


def _why_reducible(modulus: int) -> str:
    exponents = poly.exponents(modulus)
    if 0 not in exponents:
        return "it has no constant term, so z divides it"
    if len(exponents) % 2 == 0:
        return "it has an even number of terms, so z + 1 divides it"
    if all(exponent % 2 == 0 for exponent in exponents):
        return f"it is the square of {_in_brief(poly.from_exponents(e // 2 for e in exponents))}"
    return f"it has a factor of degree {poly.least_factor_degree(modulus)}"


def _check_reduced(field: Field, **elements: int) -> None:
    for key, value in elements.items():
        if not field.is_reduced(value):
            raise InputError(
                f"{key} is wider than the field's {field.degree} bits: it has {value.bit_length()}",
                f"Check {key} and the modulus.",
            )


def _checked_generator(curve: Curve, written: tuple[int, int] | bytes) -> tuple[int, int]:
    hint = "Check the generator, a, b and the modulus. All must be in the polynomial basis."
    if isinstance(written, bytes):
        try:
            point = curve.decode(written)
        except ValueError as error:
            raise InputError(f"the generator is not a valid point: {error}", hint) from None
    else:
        point = written
        _check_reduced(curve.field, gx=point[0], gy=point[1])
        if not curve.contains(point):
            raise InputError("the generator is not on the curve", hint)
    if point is None:
        raise InputError("the generator is the point at infinity", "Give a point of prime order.")
    if point[0] == 0:
        raise InputError("the generator has x = 0, so order 2", "Give a point of odd prime order.")
    return point


def _check_prime(curve: Curve) -> None:
    if curve.order > hasse_interval(curve.field)[1]:
        raise InputError(
            f"the order has {curve.order.bit_length()} bits, which is above the Hasse bound "
            f"for a curve over GF(2^{curve.field.degree})",
            "Check the order.",
        )
    if curve.order == 2:
        raise InputError("the order is 2, not an odd prime", "Give the order of the generator.")
    if not is_prime(curve.order):
        raise InputError(
            "the order is not prime",
            "Give the order of the generator, not that of the whole curve.",
        )


def _check_order(curve: Curve) -> None:
    _check_prime(curve)
    if curve.multiply(curve.order, curve.generator) is not None:
        raise InputError(
            "order * generator is not the point at infinity",
            "Check the order, and that the generator lies in the subgroup of that order.",
        )


def _checked_cofactor(curve: Curve, claimed: int | None) -> int:
    if not (possible := _possible_cofactors(curve)):
        raise InputError(
            "the order does not fit this curve: no multiple of it can be the count of the points",
            "Check the order, a and b.",
        )
    if len(possible[:2]) == 1:
        if claimed is not None and claimed != possible[0]:
            raise InputError(
                f"the cofactor should be {possible[0]}: {_why_impossible(curve, claimed)}",
                f"Give the cofactor as {possible[0]:#x}, or leave it out.",
            )
        return possible[0]
    hint = "Count the curve's points, divide by the order, and give that as the cofactor."
    if claimed is None:
        raise InputError("the cofactor is missing, and the order is too small to imply it", hint)
    if claimed not in possible:
        raise InputError(f"the cofactor is wrong: {_why_impossible(curve, claimed)}", hint)
    # The bound leaves a choice, so look for a point that disproves this one.
    points = islice(_points(curve), _SAMPLE_POINTS)
    if any(curve.multiply(claimed * curve.order, point) for point in points):
        raise InputError("the cofactor is wrong: cofactor * order does not kill every point", hint)
    return claimed


def _possible_cofactors(curve: Curve) -> range:
    if curve.field.degree <= _MAX_COUNTED_DEGREE:
        counted, rest = divmod(_count_points(curve), curve.order)
        return range(counted, counted + (not rest))
    fewest, most = hasse_interval(curve.field)
    least = -(-fewest // curve.order)
    # There is always one point of order 2, and it has a half exactly when a has trace 0.
    residue = 2 * curve.field.trace(curve.a)
    return range(least + (residue - least) % 4, most // curve.order + 1, 4)


def _why_impossible(curve: Curve, cofactor: int) -> str:
    fewest, most = hasse_interval(curve.field)
    if not fewest <= cofactor * curve.order <= most:
        return "cofactor * order is outside the Hasse bound"
    if curve.field.degree <= _MAX_COUNTED_DEGREE:
        return f"the curve has {_count_points(curve)} points"
    return f"with this a, it must be {2 * curve.field.trace(curve.a)} modulo 4"


def _count_points(curve: Curve) -> int:
    field = curve.field
    sqrt_b = field.sqrt(curve.b)
    # A nonzero x has two points if x + a + b/x^2 has trace 0, and squaring keeps a trace.
    without_points = sum(
        field.trace(x ^ curve.a ^ field.mul(sqrt_b, field.inv(x)))
        for x in map(field.element, range(1, 1 << field.degree))
    )
    return 2 * ((1 << field.degree) - without_points)
