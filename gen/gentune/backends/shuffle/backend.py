"""Gathers the linear maps of a small field into one shuffle kernel."""

from collections.abc import Callable, Mapping, Sequence

from gentune.backends.backend import Bulk, Choices, Cycles, FieldCode, Fusion, Usage
from gentune.backends.explanation import Limit
from gentune.backends.shuffle.maps import AES, embedding, map_words
from gentune.backends.shuffle.recipe import Recipe, model_recipe
from gentune.isa import Isa
from gentune.isa.costs import costs
from gentune.isa.table import ISAS
from gentune.reference.field import Field

LARGEST_DEGREE = 16
_SPILL_BYTES = {1: 896, 2: 2560}  # by planes; fitted to gcc and clang, with a margin


class Shuffle:
    """It has none of what only curves and towers ask of a back end."""

    name = "shuffle"
    isas: Sequence[Isa] = [isa for isa in ISAS if "top_mask" in isa.ops]

    def lanes(self, isa: Isa) -> int:
        return isa.bits // 8

    def widest(self, field: Field, isa: Isa) -> int:
        """Its maps cost the same under any modulus, so it keeps the user's."""
        return 0

    def default_choices(self, field: Field, isa: Isa) -> Choices:
        return model_recipe(field, isa).to_choices()

    def check_choices(self, field: Field, isa: Isa, choices: object) -> Choices:
        return Recipe.from_choices(choices).to_choices()

    def smallest(self, field: Field, isa: Isa, choices: Choices) -> Choices:
        return {**choices, "unroll": 1}

    def describe(self, field: Field, choices: Choices) -> str:
        return f"({', '.join(f'{key} {value}' for key, value in choices.items())})"

    def explain(self, field: Field, isa: Isa, choices: Choices) -> None:
        return None

    def limit(self, field: Field, isa: Isa) -> Limit:
        """Of a product by a coefficient, which no other product beats."""
        name, op = ("affine", "affine") if "affine" in isa.ops else ("look-up", "pick_bytes")
        return Limit(name, op, _steps(field, isa) / self.lanes(isa))

    def cycles(self, field: Field, isa: Isa, choices: Choices) -> Cycles:
        simple, planes = costs(isa).simple, field.byte_length
        by_map = simple * _steps(field, isa) * (2 if "affine" in isa.ops else 4)
        mul = 2 * by_map if _is_embedded(field, isa) else simple * field.degree * (1 + 6 * planes)
        convert = simple * (3 * planes - 1) + by_map / 2 * bool(field.degree % 8)
        return Cycles(mul, by_map, convert, word_terms=1, by_factor=by_map)

    def fusion(self, field: Field, isa: Isa, choices: Choices) -> Fusion:
        return Fusion()

    def generate(
        self,
        field: Field,
        isa: Isa,
        choices: Choices,
        constants: Mapping[str, int],
        usage: Usage,
    ) -> FieldCode:
        planes, vector, as_matrices = field.byte_length, isa.bits // 8, "affine" in isa.ops

        def words(function: Callable[[int], int]) -> list[int]:
            return map_words([function(1 << i) for i in range(8 * planes)], as_matrices)

        def times(constant: int) -> list[int]:
            return words(lambda x: field.mul(x, constant))

        maps = {"square": words(field.square), "sqrt": words(lambda x: field.sqrt(field.reduce(x)))}
        if usage.half_trace:
            maps["half_trace"] = words(field.half_trace)
        maps |= {f"scale_{name}": times(constant) for name, constant in constants.items()}
        factor_bytes = planes**2 * (1 if as_matrices else 2) * vector
        is_embedded = _is_embedded(field, isa)
        values = {
            "planes": planes,
            "modulus": field.modulus,
            "maps": maps,
            "remainder": times(1),
            "mirror": words(lambda x: 1 << (x.bit_length() - 1 ^ 7)),
            "is_embedded": is_embedded,
            "embedding": [map_words(x, True) for x in embedding(field)]
            if is_embedded and field != AES
            else None,
            "powers_of_z": [times(1 << i) for i in range(field.degree)],
        }
        element = planes * vector
        bulk = Bulk(element, factor_bytes, is_narrow=True, **choices)
        sizes = vector, element, element
        spills = _SPILL_BYTES[planes]
        return FieldCode("bundle/shuffle.c.j2", values, *sizes, bulk=bulk, spill_bytes=spills)


def _steps(field: Field, isa: Isa) -> int:
    """The look-ups or affine instructions of one map."""
    return field.byte_length * -(-field.degree // (8 if "affine" in isa.ops else 4))


def _is_embedded(field: Field, isa: Isa) -> bool:
    return "aes_product" in isa.ops and 8 % field.degree == 0
