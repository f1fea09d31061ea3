"""The prime back end, as plans, the tuner and the reports see it."""

from collections.abc import Sequence
from dataclasses import replace

from gentune import isa
from gentune.backends.backend import Choices
from gentune.backends.prime.recipe import Recipe, has_slack, options
from gentune.isa import Isa
from gentune.reference.genus2.field import PrimeField

WORDS64 = replace(
    isa.PORTABLE, ops={}, condition="NAME_BUILDS_MUL128", by_default="NAME_TRUSTS_MUL64"
)
WORDS32 = replace(isa.PORTABLE32, ops={}, by_default="!NAME_TRUSTS_MUL64")


class Prime:
    name = "prime"
    isas: Sequence[Isa] = (WORDS64, WORDS32)

    def lanes(self, isa: Isa) -> int:
        return 1

    def default_choices(self, field: PrimeField, isa: Isa) -> Choices:
        """Where a product is one instruction, it is not worth sparing at the cost of others."""
        special = options(field)["reduction"][0]
        if isa.bits == 32:
            product = "karatsuba" if field.prime < 2**63 else "schoolbook"
            return Recipe(special, product, "sums").to_choices()
        reduction = "montgomery-friendly" if has_slack(field) else "montgomery"
        return Recipe(reduction, "schoolbook", "sums").to_choices()

    def check_choices(self, field: PrimeField, isa: Isa, choices: object) -> Choices:
        return Recipe.from_choices(field, choices).to_choices()

    def describe(self, field: PrimeField, choices: Choices) -> str:
        return f"({Recipe(**choices)})"

    def product_cycles(self, field: PrimeField, isa: Isa) -> int:
        """The cost model's guess, with the sums around a product."""
        return (12 if has_slack(field) else 22) * (1 if isa.bits == 64 else 4)
