"""The decisions for one carry-less kernel, and which of them a field and instruction set allow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from gentune.backends.backend import Choices
from gentune.backends.clmul.karatsuba import TERMS
from gentune.backends.clmul.words import STORED_BITS
from gentune.backends.representation import KEY
from gentune.isa import Isa
from gentune.reference.field import Field


@dataclass(frozen=True)
class Recipe:
    """docs/backends.md explains each of these."""

    splits: tuple[int, ...] = ()  # Karatsuba's terms at each level, above schoolbook products
    unpack: str = "late"
    reduction: str = "shifts"
    form: str = "lazy"
    squaring: str = "multiplier"
    fusion: str = "sums"
    order: str = "compiler"
    tables: int = 0  # how many of the longest runs of squarings go by table

    def to_choices(self) -> Choices:
        return asdict(self) | {"splits": list(self.splits)}

    @staticmethod
    def from_choices(field: Field, isa: Isa, choices: object) -> "Recipe":
        allowed = options(field, isa)
        if not isinstance(choices, dict) or choices.keys() - {KEY} != allowed.keys():
            raise ValueError(f"its choices must be exactly {', '.join(allowed)}")
        values = {}
        for key, each in allowed.items():
            given = tuple(choices[key]) if isinstance(choices[key], list) else choices[key]
            if given not in each:
                shown = (str(list(x) if isinstance(x, tuple) else x) for x in each)
                raise ValueError(f"`{key}` must be one of {', '.join(shown)}")
            values[key] = each[each.index(given)]
        return Recipe(**values)

    def varied(self, key: str, values: Sequence[Any]) -> list["Recipe"]:
        return [replace(self, **{key: value}) for value in values]


def describe(choices: Choices) -> str:
    splits = "x".join(map(str, choices["splits"]))
    rest = (f"{key} {value}" for key, value in choices.items() if key not in ("splits", KEY))
    return ", ".join([f"karatsuba {splits}" if splits else "schoolbook", *rest])


def word_count(field: Field, word_bits: int = STORED_BITS) -> int:
    """Of an element of the base field."""
    return -(-field.base.degree // word_bits)


def options(field: Field, isa: Isa) -> Mapping[str, Sequence[Any]]:
    pairs, size = isa.span == 2, word_count(field, isa.word_bits)
    shuffles = "zip0" in isa.ops or "square0" in isa.ops or not pairs
    two_way = ["halves"] * (field != field.base and size <= 2) + ["twins"]
    two_way *= bool(isa.two_way_vector)
    return {
        "splits": list(_splits(size)),
        "unpack": ["late"] if pairs else ["late", "early"],
        "reduction": ["shifts", "multiplier", "mixed", "barrett"],
        "form": ["lazy", "reduced"] if field.base.degree % isa.word_bits else ["lazy"],
        "squaring": ["multiplier", "shuffles"] if shuffles else ["multiplier"],
        "fusion": [*two_way, "sums", "none"],
        "order": ["compiler", *["pinned"] * bool(isa.pin), *["interleaved"] * bool(isa.in_order)],
        "tables": [0, 1, 2, 3],
    }


def _splits(size: int) -> Iterator[tuple[int, ...]]:
    yield ()
    for terms in TERMS:
        part = -(-size // terms)
        if (terms - 1) * part < size:  # no term is empty
            yield from ((terms, *below) for below in _splits(part))
