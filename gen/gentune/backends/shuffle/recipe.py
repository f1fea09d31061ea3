"""The decisions for one shuffle kernel. They shape its loops over long rows."""

from typing import NamedTuple

from gentune.backends.backend import Choices
from gentune.isa import Isa
from gentune.reference.field import Field

OPTIONS = {"unroll": (1, 2, 4), "rows": (2, 3, 4, 6), "prefetch": (0, 256, 1024)}


class Recipe(NamedTuple):
    """docs/backends.md explains each of these."""

    unroll: int
    rows: int
    prefetch: int

    def to_choices(self) -> Choices:
        return self._asdict()

    @staticmethod
    def from_choices(choices: object) -> "Recipe":
        if not isinstance(choices, dict) or choices.keys() != OPTIONS.keys():
            raise ValueError(f"its choices must be exactly {', '.join(OPTIONS)}")
        for key, allowed in OPTIONS.items():
            if type(choices[key]) is not int or choices[key] not in allowed:
                raise ValueError(f"`{key}` must be one of {', '.join(map(str, allowed))}")
        return Recipe(**choices)

    def registers(self, field: Field, isa: Isa) -> int:
        """That a matrix product keeps: totals, inputs or their nibbles, and a map."""
        inputs = 1 if "affine" in isa.ops else 2
        return field.byte_length * self.unroll * (self.rows + inputs) + 2 * inputs


def model_recipe(field: Field, isa: Isa) -> Recipe:
    """Two blocks share each map that is loaded, if the registers hold both."""
    usual = Recipe(unroll=2, rows=4, prefetch=0)
    return usual if usual.registers(field, isa) <= isa.registers else usual._replace(unroll=1)
