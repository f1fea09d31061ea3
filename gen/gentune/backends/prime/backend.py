"""The prime back end, as plans, the tuner and the reports see it."""

from collections.abc import Sequence
from dataclasses import dataclass

from gentune.backends.backend import Choices
from gentune.backends.prime.recipe import Recipe, has_slack, options
from gentune.backends.prime.writer import Writer
from gentune.isa import Isa
from gentune.isa.table import sets_with
from gentune.reference.genus2.field import PrimeField
from gentune.tracing.trace import Function, Trace


@dataclass(frozen=True)
class PrimeCode:
    """F_{p^2} under one kernel's choices."""

    field: PrimeField
    recipe: Recipe

    def lower(self, trace: Trace) -> Function:
        return self._writer().formula(trace)

    def in_memory(self, element: int) -> list[int]:
        return self._writer().in_memory(element)

    def layout(self) -> dict[str, object]:
        """What the kernel's template says of a stored word, and how it converts one."""
        words = self._writer().words
        return {
            "inverse": pow(self.field.prime, -1, 2**64),
            "stored": words.stored,
            "radix": words.radix,
            "entering": self._writer().entering(),
            "leaving": self._writer().leaving(),
        }

    def _writer(self) -> Writer:
        return Writer(self.field, self.recipe)


class Prime:
    name = "prime"
    isas: Sequence[Isa] = sets_with(("multiply",))

    def lanes(self, isa: Isa) -> int:
        return 1

    def default_choices(self, field: PrimeField, isa: Isa) -> Choices:
        """Where a product is one instruction, it is not worth sparing at the cost of others."""
        special = options(field)["reduction"][0]
        if isa.word_bits < 64:
            product = "karatsuba" if field.prime < 2**63 else "schoolbook"
            return Recipe(special, product, "sums").to_choices()
        reduction = "montgomery-friendly" if has_slack(field) else "montgomery"
        return Recipe(reduction, "schoolbook", "sums").to_choices()

    def check_choices(self, field: PrimeField, isa: Isa, choices: object) -> Choices:
        return Recipe.from_choices(field, choices).to_choices()

    def describe(self, field: PrimeField, choices: Choices) -> str:
        return f"({Recipe(**choices)})"

    def generate(self, field: PrimeField, choices: Choices) -> PrimeCode:
        return PrimeCode(field, Recipe(**choices))

    def explain(self, field: PrimeField, isa: Isa, choices: Choices) -> None:
        """Its product is a few words, and does not split."""

    def product_cycles(self, field: PrimeField, isa: Isa) -> int:
        """The cost model's guess, with the sums around a product."""
        return (12 if has_slack(field) else 22) * (64 // isa.word_bits) ** 2
