"""The decisions of a prime kernel, as a plan stores them."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

from gentune.backends.backend import Choices
from gentune.reference.genus2.field import PrimeField


class Recipe(NamedTuple):
    reduction: str
    product: str
    # What shares one reduction: the terms of a product, or a whole sum of products. With "results",
    # sums do, and words in memory have wider bounds too.
    lazy: str

    @staticmethod
    def from_choices(field: PrimeField, choices: object) -> "Recipe":
        if not isinstance(choices, dict) or set(choices) != set(Recipe._fields):
            raise ValueError(f"its choices must be exactly {', '.join(Recipe._fields)}")
        for key, allowed in options(field).items():
            if choices[key] not in allowed:
                raise ValueError(f"`{key}` must be one of {', '.join(allowed)} for this prime")
        return Recipe(**choices)

    def to_choices(self) -> Choices:
        return self._asdict()

    def __str__(self) -> str:
        return f"{self.product}; {self.reduction} reduction; lazy {self.lazy}"


def has_slack(field: PrimeField) -> bool:
    """Whether the prime is Mersenne's, and leaves a word room for a sign and for sums."""
    return (field.prime + 1).bit_count() == 1 and field.prime < 2**62


def options(field: PrimeField) -> Mapping[str, tuple[str, ...]]:
    p = field.prime
    reductions = {
        "mersenne": has_slack(field),
        "pseudo-mersenne": 2**64 - p < 2**31,
        "montgomery-friendly": (p + 1) % 2**32 == 0,
        "montgomery": True,
    }
    return {
        "reduction": tuple(name for name, applies in reductions.items() if applies),
        "product": ("schoolbook", "karatsuba"),
        "lazy": ("sums", "products", "results") if has_slack(field) else ("sums", "products"),
    }


def recipes(field: PrimeField) -> list[Recipe]:
    return [Recipe(*values) for values in product(*options(field).values())]
