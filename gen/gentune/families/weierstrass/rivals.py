"""Checks a user's variant of a built-in formula, with no compiler."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from gentune.reference.curve import Curve, Point
from gentune.reference.field import Field
from gentune.reference.program import Program
from gentune.reference.target import Target
from gentune.tracing import programs
from gentune.tracing.formula import Formula, annotations, secret_parameters
from gentune.tracing.known import Known

_TRIALS = 200


def check_rival(program: Program, built_in: Formula, target: Target) -> None:
    """Raises ValueError. A ladder's step may scale its points; any other must give the same."""
    if target.curve and program.name in ("ladder_step", "generator_step"):
        _check_step(program, target.curve)
        return
    field, draw, kinds = target.field, random.Random(0), secret_parameters(built_in.function)
    public = {"field": field, "curve": target.curve}
    given = {name: x for name, x in public.items() if name in annotations(built_in.function)}
    for trial in range(_TRIALS):
        elements = (
            _on_points(target.curve, draw)
            if target.curve and trial % 2
            else _mixed(field, draw, trial)
        )
        inputs = {
            name: np.bool_(draw.getrandbits(1)) if is_mask else _known(field, next(elements))
            for name, is_mask in kinds.items()
        }
        expected = built_in.function(**inputs, **given)
        expected = expected if isinstance(expected, tuple) else (expected,)
        found = programs.run(program, field, [*inputs.values()])
        if [*map(type, found)] != [*map(type, expected)] or _values(found) != _values(expected):
            raise ValueError("its results differ from the built-in one's, and must be the same")


def _mixed(field: Field, draw: random.Random, trial: int) -> Iterator[int]:
    """Random elements, among more and more zeros, ones and repeats."""
    earlier = [0, 1]
    while True:
        is_edge = draw.randrange(_TRIALS) < trial
        earlier.append(draw.choice(earlier) if is_edge else _drawn(field, draw))
        yield earlier[-1]


def _on_points(curve: Curve, draw: random.Random) -> Iterator[int]:
    """The x and y of points that are often equal or opposite, or have even order."""
    point, of_order_two = (
        curve.multiply(draw.randrange(1, 9), curve.generator),
        (0, curve.field.sqrt(curve.b)),
    )
    others = curve.negate(point), curve.add(point, point), curve.add(point, of_order_two)
    while True:
        yield from draw.choice((point, point, *others, of_order_two, None)) or (0, 0)


def _check_step(program: Program, curve: Curve) -> None:
    field, draw = curve.field, random.Random(0)
    if len(program.results) != 4:
        raise ValueError("it must return x0, z0, x1 and z1")

    def projective(point: Point) -> list[int]:
        z = _drawn(field, draw)
        return [field.mul(point[0], z), z] if point else [z, 0]

    for base, k, second in _ladder_states(curve, program.name == "generator_step"):
        pair = curve.multiply(k, base), curve.multiply(k + 1, base)
        for low, high in pair, pair[::-1]:
            elements = [_known(field, x) for x in (base[0], *projective(low), *projective(high))]
            found = _values(programs.run(program, field, [*elements, np.bool_(second)]))
            doubled = high if second else low
            expected = {"double": curve.add(doubled, doubled), "sum": curve.add(low, high)}
            for (name, point), x, z in zip(expected.items(), found[::2], found[1::2], strict=True):
                if not ((z and x == field.mul(point[0], z)) if point else (x and not z)):
                    raise ValueError(
                        f"its {name} is not the affine law's, on {k} and {k + 1} times the point "
                        f"with x = {base[0]:#x}, and with `second` {'set' if second else 'clear'}"
                    )


def _ladder_states(
    curve: Curve, only_generator: bool
) -> Iterator[tuple[tuple[int, int], int, bool]]:
    """The ladder starts at infinity, and `point_mul_unchecked` takes points of even order too."""
    of_order_two = 0, curve.field.sqrt(curve.b)
    others = [of_order_two, curve.add(curve.generator, of_order_two)]
    bases = [curve.generator, *filter(None, () if only_generator else others)]
    return product(bases, (5, 2, 1, 0), (False, True))


def _drawn(field: Field, draw: random.Random) -> int:
    return field.element(draw.randrange(1, 1 << field.degree))


def _known(field: Field, value: int) -> Known:
    return Known(field, value, Counter())


def _values(results: Sequence[Any]) -> list[int]:
    return [x.value if isinstance(x, Known) else int(x) for x in results]
