"""Gathers the products and linear maps of a field into one bitsliced kernel."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gentune.backends.backend import Bulk, Choices, Cycles, FieldCode, Fusion, Pair, Table, Usage
from gentune.backends.bitsliced import explain, linear, product
from gentune.backends.bitsliced.circuit import function_body
from gentune.backends.bitsliced.model import strategy_cycles
from gentune.backends.bitsliced.search import model_strategy
from gentune.backends.bitsliced.strategy import Strategy
from gentune.backends.explanation import Anatomy, Limit
from gentune.backends.representation import described, representation
from gentune.ir.fuse import FUSED_OPS
from gentune.ir.program import extent
from gentune.isa import Isa
from gentune.isa.costs import costs
from gentune.isa.table import sets_with
from gentune.reference.field import Field

_LARGEST_CACHED_ELEMENT = 2048  # bytes, of which several rows' totals stay in the first cache


class Map(NamedTuple):
    """A linear map for the template: a body, or else a table."""

    name: str
    inputs: int
    unchanged: int
    body: str | None
    table: Table | None
    scratch: int


def _tile(m: int, isa: Isa) -> int:
    """The bits of the words that items are transposed in."""
    return min(isa.word_bits, max(8, 1 << (m - 1).bit_length()))


class Bitsliced:
    name = "bitsliced"
    isas: Sequence[Isa] = sets_with(("xor", "and"), useful=FUSED_OPS)
    comb_teeth: Sequence[int] = (8, 7, 9)

    def lanes(self, isa: Isa) -> int:
        return isa.bits

    def widest(self, field: Field, isa: Isa) -> int:
        """A longer product would cost more gates than a trinomial saves."""
        return field.base.degree

    def default_choices(self, field: Field, isa: Isa) -> Choices:
        return model_strategy(field.base.degree, isa).to_choices()

    def check_choices(self, field: Field, isa: Isa, choices: object) -> Choices:
        return Strategy.from_choices(field.base.degree, choices).to_choices()

    def smallest(self, field: Field, isa: Isa, choices: Choices) -> Choices:
        return choices

    def describe(self, field: Field, choices: Choices) -> str:
        return f"({choices['strategy']}){described(choices)}"

    def explain(self, field: Field, isa: Isa, choices: Choices) -> Anatomy:
        inner = representation(field, choices).inner
        strategy = Strategy.from_choices(inner.base.degree, choices)
        return explain.anatomy(inner, isa, strategy)

    def limit(self, field: Field, isa: Isa) -> Limit:
        return explain.limit(field, isa)

    def cycles(self, field: Field, isa: Isa, choices: Choices) -> Cycles:
        if field != field.base:
            return self.cycles(field.base, isa, choices).doubled()
        m, scale = field.degree, costs(isa).pass_scale
        passes = strategy_cycles(Strategy.from_choices(m, choices), isa)
        fold = scale * m * min(len(field.exponents) / 2.5, m / 8)
        words, tile = -(-m // isa.word_bits), _tile(m, isa)
        gathered = words * isa.bits * 1.5 + 7 * m * scale
        # Items of one word need no gathering: only the transposition's stages are left.
        direct = 1.15 * scale * tile * (tile.bit_length() - 1) if words == 1 else gathered
        convert = direct if 8 * field.byte_length == tile else gathered
        return Cycles(passes + fold, fold, convert, direct)

    def fusion(self, field: Field, isa: Isa, choices: Choices) -> Fusion:
        return Fusion()

    def entry_bits(self, field: Field) -> int:
        return 2 * field.degree

    def point_table(
        self, name: str, about: str, field: Field, combs: Sequence[Sequence[Pair]]
    ) -> Table:
        """A byte for each coefficient of eight entries; see runtime/field/bitsliced/lookup.h."""
        halves = [x for comb in combs for pair in comb for e in pair for x in field.halves(e)]
        bits = linear.bit_matrix(halves, field.base)
        span = min(8, len(combs[0]) // 8)
        by_coefficient = bits.reshape(-1, 8 * span, 2 * field.degree).transpose(0, 2, 1)
        about += " A byte holds one coefficient of eight entries."
        return Table(name, about, "uint8_t", np.packbits(by_coefficient, 2, "little").tobytes())

    def lookup_vectors(self, entries: int) -> int:
        return 256 + entries // 8 + 8

    def generate(
        self,
        field: Field,
        isa: Isa,
        choices: Choices,
        constants: Mapping[str, int],
        usage: Usage,
    ) -> FieldCode:
        m = field.degree
        strategy = Strategy.from_choices(m, choices)
        fused = bool(product.fused_modulus(field, strategy))
        products = product.functions(field, strategy, isa)
        wanted = {"square": linear.squaring(field)}
        wanted |= {} if fused else {"reduce": linear.reduction(field)}
        wanted |= {"sqrt": linear.square_root(field)} if usage.sqrt else {}
        wanted |= {"half_trace": linear.half_trace(field)} if usage.half_trace else {}
        if basis := usage.basis:
            wanted["inward"] = linear.LinearMap(field, basis.images)
            wanted["outward"] = linear.LinearMap(field, basis.preimages)
        named = {f"scale_{name}": constant for name, constant in constants.items()}
        factors = {name: c for name, c in named.items() if linear.is_best_multiplied(field, c)}
        wanted |= {
            name: linear.scaling(field, c) for name, c in named.items() if name not in factors
        }
        maps = [_map(name, linear_map, isa) for name, linear_map in wanted.items()]

        tile = _tile(m, isa)
        # The unreduced product lies first, and one that reduces counts that place as its own.
        below = max(products[-1].scratch - 2 * m * fused, *(each.scratch for each in maps))
        scratch = max((3 if factors else 2) * m + below, -(-m // tile) * tile)
        scratch += m * (bool(usage.basis) + usage.bulk * (1 + fused))
        values = {
            "changes_basis": bool(usage.basis),
            "products": products,
            "fused": fused,
            "maps": maps,
            "factors": factors,
            "tile": tile,
            "scratch": scratch,
        }
        tables = [each.table for each in maps if each.table]
        vector = isa.bits // 8
        rows = 4 if m * vector <= _LARGEST_CACHED_ELEMENT else 2
        bulk = Bulk((m if fused else 2 * m - 1) * vector, 4 * m, rows)
        sizes = isa.bits, m * vector, scratch * vector
        return FieldCode("bundle/bitsliced.c.j2", values, *sizes, tables, bulk=bulk)

    def fuse_tower(
        self, field: Field, isa: Isa, choices: Choices, constants: Mapping[str, int], usage: Usage
    ) -> None:
        """A third reduction is too small a part of a product to be worth saving."""


@lru_cache(maxsize=16)
def _map(name: str, linear_map: linear.LinearMap, isa: Isa) -> Map:
    program = linear.linear_program(linear_map, isa)
    inputs, unchanged = len(linear_map.images), linear_map.unchanged
    if program is None:
        table = _table(name, linear_map)
        return Map(name, inputs, unchanged, None, table, linear.TABLE_SWEEP << linear.TABLE_GROUP)
    return Map(name, inputs, unchanged, function_body(program), None, extent(program, "s"))


@lru_cache(maxsize=8)
def _table(name: str, linear_map: linear.LinearMap) -> Table:
    """A digest tells apart the kernels whose bases differ."""
    indices = linear.index_table(linear_map)
    digest = hashlib.sha256(indices).hexdigest()[:6]
    about = f"The matrix of k_map_{name}, as indices into sums of six inputs, for k_apply_table."
    return Table(f"bitsliced_{name}_{digest}", about, "uint8_t", indices)
