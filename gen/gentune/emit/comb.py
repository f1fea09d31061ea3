"""Shapes and fills the tables of fixed-base combs; comb.h and tau_comb.h in runtime/ read them."""

from dataclasses import dataclass
from functools import lru_cache

from gentune.emit import tau
from gentune.formulas.xs import table_entry
from gentune.reference.curve import Curve, Point

Entry = tuple[int, int]


@dataclass(frozen=True)
class Comb:
    method: str
    teeth: int
    spacing: int
    count: int

    @property
    def affine(self) -> bool:
        """Whether entries are affine points. Otherwise they are in (x,s) coordinates."""
        return self.method == "affine"

    @property
    def by_tau(self) -> bool:
        """Whether the teeth are the bits of one tau-adic digit."""
        return self.method == "tau-comb"

    @property
    def entries(self) -> int:
        return 1 << self.teeth - 1

    @property
    def steps(self) -> int:
        """Additions, and doublings or powers of tau, which all cost about the same."""
        return (self.count + 1) * self.spacing - 1

    def __str__(self) -> str:
        return f"{self.method.replace('-', '_')}{self.teeth}_{self.count}x{self.spacing}"


def fitting_comb(curve: Curve, method: str, teeth: int, most_entries: int) -> Comb | None:
    """The quickest shape within the limit; of two that are as quick, the smaller."""
    digits = -(-curve.order.bit_length() // teeth)
    if method == "tau-comb":
        digits = tau.comb_length(curve, teeth)
    shapes = [Comb(method, teeth, each, -(-digits // each)) for each in range(1, digits + 1)]
    fitting = [comb for comb in shapes if comb.count * comb.entries <= most_entries]
    return min(fitting, key=lambda comb: (comb.steps, comb.count), default=None)


@lru_cache(maxsize=8)
def comb_entries(curve: Curve, comb: Comb) -> list[list[Entry]]:
    """For each comb, entry i adds the teeth that are set in i and subtracts the others."""
    if comb.by_tau:
        runs = tau.comb_points(curve, comb.teeth, comb.spacing)
        return [[table_entry(point, curve) for point in run] for run in runs]
    half = curve.multiply((curve.order + 1) // 2, curve.generator)
    powers = [half, *curve.doublings(curve.generator, comb.count * comb.teeth * comb.spacing)]
    tables = []
    for first in range(0, len(powers) - 1, comb.teeth * comb.spacing):
        *teeth, last = range(first, first + comb.teeth * comb.spacing, comb.spacing)
        lowest = powers[last]
        for tooth in teeth:
            lowest = curve.add(lowest, curve.negate(powers[tooth]))
        points = [lowest]
        for tooth in teeth:
            points += [curve.add(point, powers[tooth + 1]) for point in points]
        tables.append([_entry(curve, comb, point) for point in points])
    return tables


@lru_cache(maxsize=8)
def comb_start(curve: Curve, comb: Comb) -> Entry:
    """The point that, once doubled as often as the sum is, turns signed bits into plain ones."""
    if comb.by_tau:
        return table_entry(None, curve)
    bits = comb.count * comb.teeth * comb.spacing
    scalar = (2**bits - 1) * pow(2, -comb.spacing, curve.order) % curve.order
    return _entry(curve, comb, curve.multiply(scalar, curve.generator))


def _entry(curve: Curve, comb: Comb, point: Point) -> Entry:
    return (point or (0, 0)) if comb.affine else table_entry(point, curve)
