"""Binary fields and their curves: the methods, and what each routine takes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from gentune.backends.backend import Choices, Cycles
from gentune.backends.kernels import KERNELS, SMALL_FIELD_KERNELS, Kernel
from gentune.backends.modelled import checked_choices, modelled_choices
from gentune.backends.representation import representation
from gentune.backends.shuffle.backend import LARGEST_DEGREE
from gentune.backends.variants import ranked_variants
from gentune.families.family import Family, KernelSource
from gentune.families.weierstrass import (
    affine,
    ladder,
    membership,
    multipliers,
    naf,
    routines,
    scheme,
    xs,
)
from gentune.families.weierstrass.comb import AffineComb, Comb
from gentune.families.weierstrass.kernel import group_size, inlines, kernel_source
from gentune.families.weierstrass.membership import halvings, traces_decide
from gentune.families.weierstrass.multipliers import BinaryMethod, Multiplier
from gentune.families.weierstrass.rivals import check_rival
from gentune.families.weierstrass.routines import Needs, by_ladder, by_method, subgroup_test
from gentune.families.weierstrass.scalars import scalar_constants
from gentune.families.weierstrass.scheme import Scheme
from gentune.operations import orders
from gentune.operations.bulk import BULK_OPERATIONS
from gentune.operations.curve import CURVE_OPERATIONS
from gentune.operations.dstu import DSTU_OPERATIONS
from gentune.operations.ecdsa import ECDSA_OPERATIONS
from gentune.operations.encodings import ENCODINGS
from gentune.operations.field import FIELD_OPERATIONS
from gentune.operations.formulas import ROUTINE_PREFIX, formula_operation
from gentune.operations.record import Operation
from gentune.plan import FIXED, LADDER, MOST_CYCLES, ROLES, VARIABLE, Cost, Method, Plan
from gentune.reference import poly
from gentune.reference.curve import Curve
from gentune.reference.program import Program
from gentune.reference.target import Target
from gentune.symbols import wanted
from gentune.tracing import inversion
from gentune.tracing.formula import USERS, Formula, formulas_in


class Weierstrass(Family):
    METHODS: ClassVar[Mapping[str, BinaryMethod]] = {
        "ladder": BinaryMethod(ROLES, multiplier=multipliers.ladder),
        "comb": BinaryMethod((FIXED,), range(4, 10), comb=Comb),
        "affine": BinaryMethod((FIXED,), range(4, 10), comb=AffineComb),
        "window": BinaryMethod((VARIABLE,), range(2, 6), "", multipliers.window, (4, 5, 3)),
    }
    OPERATIONS: ClassVar[Sequence[Operation]] = (
        *FIELD_OPERATIONS,
        *BULK_OPERATIONS,
        *CURVE_OPERATIONS,
        *ECDSA_OPERATIONS,
        *DSTU_OPERATIONS,
    )
    ENCODINGS = ENCODINGS
    benchmarks: ClassVar[tuple[str, ...]] = ("public_key",)

    @classmethod
    def includes(cls, target: Target) -> bool:
        return True

    @property
    def kernels(self) -> Mapping[str, Kernel]:
        field = self.target.field
        is_small = field.degree <= LARGEST_DEGREE and field == field.base
        return SMALL_FIELD_KERNELS if is_small and not self.target.curve else KERNELS

    @property
    def curve(self) -> Curve:
        assert self.target.curve
        return self.target.curve

    def default_choices(self, kernel: Kernel) -> Choices:
        return modelled_choices(self.target, kernel)

    def checked_choices(self, kernel: Kernel, choices: object) -> Choices:
        return checked_choices(self.target, kernel, choices)

    def constants(self) -> dict[str, object]:
        curve, modulus = self.target.curve, poly.to_text(self.target.field.modulus)
        return {"modulus": modulus, "scalars": curve and scalar_constants(curve, self.scalars())}

    @cached_property
    def operations(self) -> list[Operation]:
        own = (formula_operation(each) for each in self.target.formulas if not each.is_variant)
        built_in = super().operations
        if self.target.curve and not traces_decide(self.target.curve):  # the test multiplies
            built_in = [
                replace(op, is_shallow=False) if op.routines == ("in_subgroup",) else op
                for op in built_in
            ]
        return [*built_in, *own]

    def scalars(self) -> dict[str, int]:
        """Constants modulo the order, beyond those that every curve has."""
        return {}

    def formulas(self) -> dict[str, Formula]:
        """Those that fragments may ask for, by name."""
        return formulas_in(inversion, affine, ladder, membership, xs)

    def replaceable(self) -> dict[str, Formula]:
        return self.formulas() if self.target.curve else formulas_in(inversion)

    def check_variant(self, program: Program) -> None:
        check_rival(program, self.formulas()[program.name], self.target)

    def inline_candidates(self, plan: Plan, kernel: Kernel) -> list[tuple[str, ...]]:
        has_choice = self.roles and inlines(kernel) and not plan.is_small
        return [tuple(sorted(self.formulas())), ()] if has_choice else []

    def variant_candidates(self, plan: Plan, kernel: Kernel) -> dict[str, list[str]]:
        chosen = self.schemes(plan, [kernel])[kernel]
        steps = [self.needs(role, chosen) for role in self.roles or ["block_inv"]]
        symbols = [x for step in steps for method in step.methods for x in method.symbols]
        used = wanted((step.fragment for step in steps), symbols)
        varied = self._variants(plan, kernel).items()
        return {name: each for name, each in varied if f"formulas/{name}" in used and each[1:]}

    def _variants(self, plan: Plan, kernel: Kernel) -> dict[str, list[str]]:
        entry, found = plan.kernels[kernel.name], {}
        for name, formula in self.with_rivals.items():
            if formula.rival or (formula.variants and self.roles):
                basis = representation(self.target.field, entry.choices)
                ranked = ranked_variants(formula, self.target, basis, self.cycles(plan, kernel))
                if formula.rival:  # it is always raced, and serves only once it has won
                    ranked = [*([x for x in ranked if x != USERS] or formula.variants[:1]), USERS]
                found[name] = list(dict.fromkeys([entry.variants.get(name, ranked[0]), *ranked]))
        return found

    def _planned_formulas(self, plan: Plan, kernel: Kernel) -> dict[str, Formula]:
        formulas, variants = self.with_rivals, self._variants(plan, kernel)
        return formulas | {x: formulas[x].given(variant=each[0]) for x, each in variants.items()}

    def own_methods(self) -> dict[str, BinaryMethod]:
        """Those that only this kind of curve has, and so the likeliest to win."""
        return {}

    @cached_property
    def methods(self) -> dict[str, BinaryMethod]:
        return self.own_methods() | dict(Weierstrass.METHODS)

    @property
    def roles(self) -> Sequence[str]:
        return ROLES if self.target.curve else ()

    def allows(self, method: Method) -> bool:
        return not self.target.curve or method.name in self.methods

    def usual_point_method(self, cycles: Cycles) -> Method:
        # Windows beat the ladder by their cheap doublings, which need b = 1 to be so.
        return Method("window") if self.curve.b == 1 else LADDER

    def smallest_point_method(self) -> Method:
        return LADDER

    def kernel_methods(self, plan: Plan, kernel: Kernel) -> dict[str, Method]:
        return {role: scheme.method_for(self, plan, kernel, role) for role in self.roles}

    def method_candidates(self, plan: Plan, kernel: Kernel, role: str) -> list[Method]:
        others = self.comb_candidates(kernel) if role == FIXED else self._point_candidates()
        others *= not plan.is_small
        if plan.method and role in self.known[plan.method.name].roles:
            others = [other for other in others if Method(other.name) == plan.method]
        return list(dict.fromkeys([scheme.method_for(self, plan, kernel, role), *others]))

    def comb_candidates(self, kernel: Kernel) -> list[Method]:
        teeth = kernel.backend.comb_teeth
        # Affine additions pay only where many blocks can share each inversion.
        affine = teeth[:2] if 1 < kernel.lanes <= 8 else ()
        return [Method("comb", width) for width in teeth] + [Method("affine", x) for x in affine]

    def _point_candidates(self) -> list[Method]:
        """Each kind's usual width, then each one's next."""
        ranked = [
            (rank, Method(name, width))
            for name, kind in self.methods.items()
            if VARIABLE in kind.roles
            for rank, width in enumerate(kind.raced)
        ]
        return [method for _, method in sorted(ranked, key=lambda entry: entry[0])]

    def multiplier(self, method: Method) -> Multiplier:
        make = self.methods[method.name].multiplier
        assert make
        return make(self.curve, method.width)

    def naf_method(self, width: int) -> Multiplier | None:
        """For sums of public multiples, unless the constant-time methods are quicker."""
        return naf.whole_forms(self.curve).multiplier(self.curve, width)

    def cycles(self, plan: Plan, kernel: Kernel) -> Cycles:
        choices = plan.kernels[kernel.name].choices
        inner = representation(self.target.field, choices).inner
        return kernel.backend.cycles(inner, kernel.isa, choices)

    def schemes(self, plan: Plan, kernels: Sequence[Kernel]) -> dict[Kernel, Scheme]:
        return scheme.schemes(self, plan, kernels)

    def needs(self, routine: str, chosen: Scheme) -> Needs:
        if routine in routines.FIELD_ROUTINES:
            return routines.FIELD_ROUTINES[routine]
        for program in self.target.formulas:
            if routine == ROUTINE_PREFIX + program.name:
                return routines.by_formula(program, self.target.field)
        curve = self.curve
        bits, m = curve.order.bit_length(), curve.field.degree
        match routine:
            case "fixed_base" if chosen.comb:
                return chosen.comb.needs(curve)
            case "fixed_base" if chosen.is_small:
                return by_method(routine, multipliers.as_point(self.multiplier(chosen.variable)))
            case "fixed_base":
                return by_method(routine, multipliers.generator_ladder(curve))
            case "variable_base":
                return by_method(routine, self.multiplier(chosen.variable))
            case "any_base":
                return by_ladder(routine, bits)
            case "clear_cofactor":
                return by_ladder(routine, curve.cofactor.bit_length())
            case "in_subgroup" if traces_decide(curve):
                roots = halvings(curve) - 1
                test = subgroup_test("traces", 3 + 2 * roots, 3 + m * roots)
                return by_method(routine, test)._replace(conversions=2, inversions=0)
            case "in_subgroup":
                return by_method(routine, subgroup_test("order", *multipliers.ladder_work(bits)))
            case "decompress":
                return Needs("curve/weierstrass/decompress.h", 2, m, 3, 1)
            case "double_base_vartime":
                method = self.naf_method(chosen.naf_width) if chosen.naf_width else None
                return self._vartime_needs(routine, "curve/weierstrass/double_base", method, chosen)
        return routines.POINT_ROUTINES[routine]

    def _vartime_needs(
        self, routine: str, stem: str, method: Multiplier | None, chosen: Scheme
    ) -> Needs:
        """With no count of its work, since `_cost_by_steps` stands in for the model."""
        if method:
            return Needs(f"{stem}_by_naf.h", 0, 0, 0, 0, (method,), naf.SHARE_OF_TIME)
        steps = [self.needs(name, chosen) for name in routines.CONSTANT_TIME_STEPS[routine]]
        methods = tuple(method for step in steps for method in step.methods)
        return Needs(f"{stem}_by_steps.h", 0, 0, 0, 1, methods)

    def roles_in(self, op: Operation) -> list[str]:
        used = wanted([self.needs(name, Scheme()).fragment for name in op.routines], ())
        marks = {FIXED: multipliers.GENERATOR_METHOD, VARIABLE: multipliers.POINT_METHOD}
        return [role for role, name in marks.items() if name in used]

    def costs(
        self, plan: Plan, kernels: Sequence[Kernel], routines: Sequence[str], order: str
    ) -> dict[Kernel, list[Cost]]:
        chosen = self.schemes(plan, kernels)

        def per_item(kernel: Kernel) -> tuple[float, str]:
            cost = self._cost(plan, kernel, chosen[kernel], "block_mul", order)
            return cost.block / kernel.lanes, kernel.name

        return {
            kernel: [self._cost(plan, kernel, chosen[kernel], name, order) for name in routines]
            for kernel in sorted(kernels, key=per_item)
        }

    def _cost(self, plan: Plan, kernel: Kernel, chosen: Scheme, routine: str, order: str) -> Cost:
        field, costs = self.target.field, plan.kernels[kernel.name].costs
        if routine in routines.CONSTANT_TIME_STEPS and (plan.method or routine not in costs):
            return self._cost_by_steps(plan, kernel, chosen, routine)
        # A forced method outdates what was measured for another. For the ladder, `any_base` stands
        # in: it is the ladder or, on a Koblitz curve, ranks the kernels much as that does.
        measured = routine
        if plan.method and routine in self.roles:
            forced = scheme.method_for(self, plan, kernel, routine)
            if forced != scheme.method_for(self, replace(plan, method=None), kernel, routine):
                measured = "any_base" if forced == LADDER else ""
        # Items are measured without padding.
        padded = (
            routine.startswith("field_") and orders.item_bytes(field, order) > field.byte_length
        )
        if measured in costs and not padded:
            return costs[measured]
        cycles = self.cycles(plan, kernel)
        if padded:
            cycles = cycles._replace(convert=cycles.convert_uint or cycles.convert)
        if "block_mul" in costs and "block_sqr" in costs:
            cycles = cycles._replace(mul=costs["block_mul"].block, square=costs["block_sqr"].block)
        group = group_size(kernel.lanes * field.byte_length)
        return routines.estimate(self.needs(routine, chosen), field, cycles, group)

    def _cost_by_steps(self, plan: Plan, kernel: Kernel, chosen: Scheme, routine: str) -> Cost:
        steps, share = routines.CONSTANT_TIME_STEPS[routine], self.needs(routine, chosen).share
        parts = (self._cost(plan, kernel, chosen, name, orders.BIG) for name in steps)
        totals = map(sum, zip(*parts, strict=True))
        return Cost(*(min(MOST_CYCLES, round(share * total)) for total in totals))

    def sources(
        self, plan: Plan, kernels: Sequence[Kernel], routines: Sequence[str]
    ) -> dict[Kernel, KernelSource]:
        return {
            kernel: kernel_source(
                self.target,
                kernel,
                plan.kernels[kernel.name],
                chosen,
                {name: self.needs(name, chosen) for name in routines},
                self._planned_formulas(plan, kernel),
            )
            for kernel, chosen in self.schemes(plan, kernels).items()
        }
