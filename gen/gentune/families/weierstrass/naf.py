"""What sums of public multiples ask of a kernel: non-adjacent forms, and tables of a generator."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from gentune.backends.backend import Pair
from gentune.families.family import Sizes
from gentune.families.weierstrass.multipliers import Multiplier, PointTables
from gentune.families.weierstrass.xs import plain_entry
from gentune.reference.curve import Curve, Point
from gentune.symbols import choice

SHARE_OF_TIME = 0.85  # against the constant-time methods, as measured from m = 163 to 571
POINT_WIDTH = 5  # the best from 64 digits to about 600
_TABLE_WIDTHS = range(3, 11)  # entries lie in couples; more would not stay in the cache
_SHARE = 8  # a table may take this part of what the combs may

# For each form of a scalar, the points that the digits 1, 3, 5, ... of a width stand for.
Multiples = Callable[[Curve, int], Sequence[Sequence[Point]]]


class Forms(NamedTuple):
    """How a family writes a scalar, as runtime/curve/weierstrass/double_base_by_naf.h reads it."""

    fragment: str
    parts: int
    digits: int  # of each part
    multiples: Multiples  # of the generator

    def multiplier(self, curve: Curve, width: int) -> Multiplier:
        sizes: Sizes = {
            "K_NAF_PARTS": (self.parts, "non-adjacent forms that make a public scalar"),
            "K_NAF_DIGITS": (self.digits, "of each"),
            "K_NAF_POINT_WIDTH": (POINT_WIDTH, "of those that multiply a point"),
            "K_NAF_MULTIPLES": (1 << POINT_WIDTH - 2, "of a point, that such digits stand for"),
            "K_NAF_TABLE_WIDTH": (width, "of those that multiply the generator"),
        }
        table = tables("naf", "the generator", self.multiples, curve, width)
        return Multiplier([choice("chosen/naf", self.fragment)], 0, 0, sizes, tables=[table])


def stack_bytes(sizes: Sizes, element_bytes: int) -> int:
    """Of the digits of two scalars and the multiples of a point, in a kernel with these sizes."""
    if "K_NAF_PARTS" not in sizes:
        return 0
    parts, digits, multiples = (sizes[f"K_NAF_{x}"][0] for x in ("PARTS", "DIGITS", "MULTIPLES"))
    return parts * 4 * (digits + multiples * element_bytes)


def whole_forms(curve: Curve) -> Forms:
    digits = curve.order.bit_length() + 1
    return Forms("curve/weierstrass/whole_naf.h", 1, digits, _of_generator)


def table_width(most_entries: int) -> int:
    """`most_entries` would fill all the bytes for tables."""
    fitting = (width for width in _TABLE_WIDTHS if _SHARE << width - 2 <= most_entries)
    return max(fitting, default=_TABLE_WIDTHS[0])


def narrowed(width: int, by: int) -> int:
    return max(_TABLE_WIDTHS[0], width - by)


def tables(name: str, base: str, multiples: Multiples, curve: Curve, width: int) -> PointTables:
    about = f"What odd digits stand for, times {base}, in (x,s) coordinates."
    return PointTables(
        f"{name}_table", f"{name}{width}", about, _entries, (multiples, curve, width)
    )


def odd_multiples(curve: Curve, point: Point, width: int) -> list[Point]:
    points, twice = [point], curve.add(point, point)
    while len(points) < 1 << width - 2:
        points.append(curve.add(points[-1], twice))
    return points


def _of_generator(curve: Curve, width: int) -> list[list[Point]]:
    return [odd_multiples(curve, curve.generator, width)]


@lru_cache(maxsize=8)
def _entries(multiples: Multiples, curve: Curve, width: int) -> list[list[Pair]]:
    return [[plain_entry(point, curve) for point in run] for run in multiples(curve, width)]
