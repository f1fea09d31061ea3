"""Curves of genus 2. Each model has one method, and one lane."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from gentune.backends.backend import Choices
from gentune.backends.kernels import PRIME_KERNELS, Kernel
from gentune.backends.prime.backend import Prime
from gentune.errors import InputError
from gentune.families.family import Family, KernelSource, MethodKind
from gentune.families.genus2.kernel import MODELS, kernel_source
from gentune.families.genus2.operations import GENUS2_OPERATIONS
from gentune.operations.record import Operation
from gentune.plan import VARIABLE, Cost, Method, Plan
from gentune.reference.genus2.target import Genus2Target
from gentune.reference.target import Target


class Genus2(Family):
    # Its windows and its ladder go by the names that binary curves have for theirs.
    METHODS: ClassVar[Mapping[str, MethodKind]] = {
        "glv8": MethodKind((VARIABLE,), needs="a Buhler-Koblitz curve")
    }
    OPERATIONS = GENUS2_OPERATIONS
    templates = "bundle/genus2/"
    benchmarks = ("point_mul_unchecked",)
    target: Genus2Target

    @classmethod
    def includes(cls, target: Target) -> bool:
        return isinstance(target, Genus2Target)

    @property
    def kernels(self) -> Mapping[str, Kernel]:
        return PRIME_KERNELS

    def default_choices(self, kernel: Kernel) -> Choices:
        return Prime().default_choices(self.target.field, kernel.isa)

    def checked_choices(self, kernel: Kernel, choices: object) -> Choices:
        return Prime().check_choices(self.target.field, kernel.isa, choices)

    @property
    def roles(self) -> Sequence[str]:
        return (VARIABLE,)

    def roles_in(self, op: Operation) -> list[str]:
        return [VARIABLE]

    def allows(self, method: Method) -> bool:
        return bool(self._leaves(method))

    def _leaves(self, forced: Method | None) -> list[Method]:
        own = MODELS[self.target.curve.model].methods
        return [method for method in own if forced in (None, method, Method(method.name))]

    def method_candidates(self, plan: Plan, kernel: Kernel, role: str) -> list[Method]:
        if not (allowed := self._leaves(plan.method)):
            own = self._leaves(None)[0].name
            raise InputError(
                f"{self.target.name} is multiplied by {own}, not by {plan.method}.",
                "Drop --method.",
            )
        tuned = plan.kernels[kernel.name].methods.get(VARIABLE)
        return sorted(allowed, key=lambda method: method != tuned)

    def costs(
        self, plan: Plan, kernels: Sequence[Kernel], routines: Sequence[str], order: str
    ) -> dict[Kernel, list[Cost]]:
        ranked = sorted(kernels, key=lambda kernel: (-kernel.isa.bits, kernel.name))
        return {kernel: [self._cost(plan, kernel, name) for name in routines] for kernel in ranked}

    def _cost(self, plan: Plan, kernel: Kernel, routine: str) -> Cost:
        """Every routine but the test of the equation is about one multiplication."""
        each = Prime().product_cycles(self.target.field, kernel.isa)
        if routine == "on_curve":
            return Cost(0, 20 * each)
        measured = plan.kernels[kernel.name].costs.get("any_base")
        return measured or Cost(0, MODELS[self.target.curve.model].products * each)

    def sources(
        self, plan: Plan, kernels: Sequence[Kernel], routines: Sequence[str]
    ) -> dict[Kernel, KernelSource]:
        return {
            kernel: kernel_source(
                self.target,
                kernel,
                plan.kernels[kernel.name].choices,
                self.kernel_methods(plan, kernel)[VARIABLE],
                routines,
            )
            for kernel in kernels
        }
