"""What a GLS curve adds to any other."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from gentune.backends.backend import Cycles
from gentune.families.gls import entries, group, lambdas, methods
from gentune.families.gls.operations import GROUP_OPERATIONS
from gentune.families.gls.routines import GROUP_ROUTINES
from gentune.families.weierstrass.family import Weierstrass
from gentune.families.weierstrass.multipliers import BinaryMethod, Multiplier
from gentune.families.weierstrass.routines import Needs, by_method
from gentune.families.weierstrass.scheme import Scheme
from gentune.plan import VARIABLE, Method
from gentune.reference.functions import montgomery_radix
from gentune.reference.gls import gls_of
from gentune.reference.target import Target
from gentune.tracing.formula import Formula, formulas_in


def _method(in_lambda: bool, dimensions: int, widths: range, *raced: int) -> BinaryMethod:
    needs = "a GLS curve" + " whose order has about 12 bits or more" * in_lambda
    multiplier = partial(methods.by_endomorphism, in_lambda, dimensions)
    return BinaryMethod((VARIABLE,), widths, needs, multiplier, raced)


class Gls(Weierstrass):
    METHODS: ClassVar[Mapping[str, BinaryMethod]] = {
        "xs-2dt": _method(False, 2, range(1, 5), 2, 3),
        "xs-1dt": _method(False, 1, range(2, 6), 4, 5, 3),
        "lambda-2dt": _method(True, 2, range(1, 5), 2, 3),
        "lambda-1dt": _method(True, 1, range(2, 6), 4, 3),
    }
    OPERATIONS = (*Weierstrass.OPERATIONS, *GROUP_OPERATIONS)

    @classmethod
    def includes(cls, target: Target) -> bool:
        return bool(target.curve and gls_of(target.curve))

    def scalars(self) -> dict[str, int]:
        n, r = self.curve.order, montgomery_radix(self.curve)
        eigenvalue = methods.structure(self.curve).eigenvalue
        return super().scalars() | {"radix": r % n, "eigenvalue_r_squared": eigenvalue * r * r % n}

    def formulas(self) -> dict[str, Formula]:
        return super().formulas() | formulas_in(entries, group, lambdas)

    def own_methods(self) -> dict[str, BinaryMethod]:
        is_large = all(map(methods.structure(self.curve).suits_incomplete_formulas, (2, 3, 4)))
        own = {name: x for name, x in Gls.METHODS.items() if is_large or name.startswith("xs")}
        return own | super().own_methods()

    def usual_point_method(self, cycles: Cycles) -> Method:
        return Method("xs-2dt")

    def smallest_point_method(self) -> Method:
        """A kilobyte of RAM nearly halves the ladder's time."""
        return Method("xs-2dt", 2)

    def naf_method(self, width: int) -> Multiplier:
        return methods.split_naf(self.curve, width)

    def needs(self, routine: str, chosen: Scheme) -> Needs:
        if routine == "group_recommit_vartime":
            method = methods.six_way_naf(self.curve, chosen.naf_width) if chosen.naf_width else None
            return self._vartime_needs(routine, "curve/gls/recommit", method, chosen)
        if routine not in GROUP_ROUTINES:
            return super().needs(routine, chosen)
        own = GROUP_ROUTINES[routine]
        if own.around == "six_way":
            inner = by_method(routine, methods.six_way(self.curve))._replace(conversions=4)
        else:
            inner = self.needs(own.around, chosen) if own.around else Needs("", 0, 0, 3)
        return inner._replace(
            fragment=f"curve/gls/{routine}.h",
            products=inner.products + own.products,
            inversions=inner.inversions + own.inversions,
        )
