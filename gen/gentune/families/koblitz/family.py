"""What a Koblitz curve adds to any other."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from gentune.backends.backend import Cycles
from gentune.backends.kernels import Kernel
from gentune.families.koblitz import methods, tau
from gentune.families.koblitz.structure import koblitz_of, ring_of, tau_widths
from gentune.families.weierstrass.family import Weierstrass
from gentune.families.weierstrass.membership import traces_decide
from gentune.families.weierstrass.multipliers import BinaryMethod, Multiplier
from gentune.families.weierstrass.routines import Needs, by_method
from gentune.families.weierstrass.scheme import Scheme
from gentune.plan import FIXED, VARIABLE, Method
from gentune.reference.target import Target
from gentune.tracing.formula import Formula, formulas_in

_NEEDS = "a Koblitz curve, with a and b in GF(4)"
_ON_POINTS = ("tau", "tau-rtl")


class Koblitz(Weierstrass):
    METHODS: ClassVar[Mapping[str, BinaryMethod]] = {
        "tau": BinaryMethod((VARIABLE,), range(2, 7), _NEEDS, methods.left_to_right),
        "tau-rtl": BinaryMethod((VARIABLE,), range(2, 7), _NEEDS, methods.right_to_left),
        "tau-comb": BinaryMethod((FIXED,), range(4, 9), _NEEDS, comb=methods.TauComb),
    }
    benchmarks = ("public_key", "ecdh")

    @classmethod
    def includes(cls, target: Target) -> bool:
        return bool(target.curve and koblitz_of(target.curve))

    def formulas(self) -> dict[str, Formula]:
        return super().formulas() | formulas_in(tau)

    def own_methods(self) -> dict[str, BinaryMethod]:
        raced = tau_widths(self.curve)
        widths = range(min(raced), max(raced) + 1)
        narrowed = {n: replace(Koblitz.METHODS[n], widths=widths, raced=raced) for n in _ON_POINTS}
        return super().own_methods() | dict(Koblitz.METHODS) | narrowed

    def usual_point_method(self, cycles: Cycles) -> Method:
        """Which way the digits are best taken depends on the cost of a square."""

        def cost(method: Method) -> float:
            work = self.multiplier(method)
            return work.products * cycles.mul + work.squares * cycles.square

        return min((Method(name, tau_widths(self.curve)[0]) for name in _ON_POINTS), key=cost)

    def comb_candidates(self, kernel: Kernel) -> list[Method]:
        return [*super().comb_candidates(kernel), Method("tau-comb", kernel.backend.comb_teeth[0])]

    def naf_method(self, width: int) -> Multiplier | None:
        """Over GF(4), a digit that is not 0 need not be odd."""
        return methods.tau_naf(self.curve, width) if ring_of(self.curve).q == 2 else None

    def needs(self, routine: str, chosen: Scheme) -> Needs:
        # A kernel's tau-adic routines share one width.
        width = chosen.variable.width if chosen.variable.name in _ON_POINTS else 0
        if routine == "any_base" and width and (method := methods.any_point(self.curve, width)):
            return by_method(routine, method, "koblitz")
        tests_by_delta = routine == "in_subgroup" and not traces_decide(self.curve)
        if tests_by_delta and (method := methods.delta_test(self.curve, width)):
            return by_method(routine, method)
        return super().needs(routine, chosen)
