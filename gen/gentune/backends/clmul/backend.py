"""Gathers the programs of a field into one carry-less kernel."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial

import numpy as np

from gentune.backends.backend import (
    Bulk,
    Choices,
    Cycles,
    FieldCode,
    FusedTower,
    Fusion,
    Pair,
    Table,
    Usage,
)
from gentune.backends.clmul import explain, model
from gentune.backends.clmul.recipe import Recipe, describe, word_count
from gentune.backends.clmul.whole import Whole
from gentune.backends.clmul.words import STORED_BITS
from gentune.backends.clmul.writer import Writer
from gentune.backends.explanation import Anatomy, Limit
from gentune.backends.representation import described, representation
from gentune.isa import Isa
from gentune.isa.table import ISAS
from gentune.literals import to_words
from gentune.reference.field import Field

SHORTEST_TABLED_RUN = 8


class Clmul:
    name = "clmul"
    isas: Sequence[Isa] = [isa for isa in ISAS if isa.product]
    comb_teeth: Sequence[int] = (5, 6, 4)

    def lanes(self, isa: Isa) -> int:
        return isa.bits // isa.word_bits // isa.span

    def widest(self, field: Field, isa: Isa) -> int:
        return isa.word_bits * word_count(field, isa.word_bits)

    def default_choices(self, field: Field, isa: Isa) -> Choices:
        return model.model_recipe(field, isa).to_choices()

    def check_choices(self, field: Field, isa: Isa, choices: object) -> Choices:
        return Recipe.from_choices(field, isa, choices).to_choices()

    def smallest(self, field: Field, isa: Isa, choices: Choices) -> Choices:
        if representation(field, choices).changes_basis:
            choices = self.default_choices(field, isa)
        return {**choices, "fusion": "none", "tables": 0}

    def describe(self, field: Field, choices: Choices) -> str:
        return f"({describe(choices)}){described(choices)}"

    def explain(self, field: Field, isa: Isa, choices: Choices) -> Anatomy:
        inner = representation(field, choices).inner
        return explain.anatomy(
            inner, isa, Recipe.from_choices(inner, isa, choices), self.lanes(isa)
        )

    def limit(self, field: Field, isa: Isa) -> Limit | None:
        return explain.limit(field, isa)

    def cycles(self, field: Field, isa: Isa, choices: Choices) -> Cycles:
        recipe = Recipe.from_choices(field, isa, choices)
        convert = 4 + 1.5 * _stored_words(field) * self.lanes(isa)
        mul, square = model.mul_cycles(field, isa, recipe), model.square_cycles(field, isa, recipe)
        share = model.TWO_WAY_SHARE if recipe.fusion == "twins" else 1
        return Cycles(share * mul, share * square, convert, word_terms=2)

    def fusion(self, field: Field, isa: Isa, choices: Choices) -> Fusion:
        kind = choices["fusion"]
        fusion = Fusion(kind == "sums", kind == "twins", kind == "halves")
        if choices["order"] == "interleaved":
            recipe = Recipe.from_choices(field, isa, choices)
            fusion = fusion._replace(whole=Whole(field, isa, recipe, partial(_is_dense, field)))
        return fusion._replace(keeps=partial(_is_dense, field)) if field == field.base else fusion

    def entry_bits(self, field: Field) -> int:
        return 2 * STORED_BITS * _stored_words(field)

    def point_table(
        self, name: str, about: str, field: Field, combs: Sequence[Sequence[Pair]]
    ) -> Table:
        """Couples of entries, word by word; see runtime/field/clmul/lookup.h."""
        size = word_count(field)
        entries = [
            [word for x in pair for half in field.halves(x) for word in to_words(half, size)]
            for comb in combs
            for pair in comb
        ]
        couples = zip(entries[::2], entries[1::2], strict=True)
        words = [word for couple in couples for both in zip(*couple, strict=True) for word in both]
        return Table(name, f"{about} Entries lie in couples, word by word.", "uint64_t", words)

    def lookup_vectors(self, entries: int) -> int:
        return entries // 8

    def generate(
        self,
        field: Field,
        isa: Isa,
        choices: Choices,
        constants: Mapping[str, int],
        usage: Usage,
    ) -> FieldCode:
        # A tower's way to fuse means nothing to its base field.
        recipe = Recipe.from_choices(field, isa, {**choices, "fusion": "none"})
        writer = Writer(field, isa, recipe, is_small=usage.is_small)
        size = word_count(field, isa.word_bits)
        factors = dict(constants)
        factors |= {"root": field.sqrt(2)} if usage.sqrt else {}
        runs = sorted(run for run in usage.runs if run >= SHORTEST_TABLED_RUN)
        runs = runs[::-1][: recipe.tables]
        vectors = -(-size // isa.span)
        basis = usage.basis
        suffix = f"_{basis.label}" if basis else ""
        accumulate, reduce, total = writer.totals() if usage.bulk else ("", "", 0)
        is_narrow = size <= 2 and not (isa.expands_products or usage.in_tower or usage.is_small)
        values = {
            "is_narrow": is_narrow,
            "accumulate": accumulate,
            "reduce": reduce,
            "total_vectors": total,
            "item_canonical": basis and Writer(basis.outer.base, isa, recipe).canonical(),
            "suffix": suffix,
            "words": size,
            "lazy": recipe.form == "lazy" and field.degree % isa.word_bits != 0,
            "canonical": writer.canonical(),
            **_products(writer, usage),
            "sqrt_halves": writer.sqrt_halves() if usage.sqrt else None,
            "scales": {i: writer.scale(c) for i, c in factors.items() if not _is_dense(field, c)},
            "factors": {
                i: [f"{word:#x}U" for word in to_words(c, vectors * isa.span, isa.word_bits)]
                for i, c in factors.items()
                if _is_dense(field, c)
            },
            "runs": runs,
            "half_trace": usage.half_trace,
            "is_small": usage.is_small,
        }
        element = vectors * isa.bits // 8
        tables = [_power_table(field, run) for run in runs]
        tables += [_half_trace_table(field)] if usage.half_trace and not usage.is_small else []
        if basis:
            tables.append(
                _map_table("inward", "The change to the kernel's basis", field, basis.images)
            )
            tables.append(
                _map_table("outward", "The change to the user's basis", field, basis.preimages)
            )
        tables = [table._replace(name=table.name + suffix) for table in tables]
        sizes = self.lanes(isa), element, 2 * element
        rows = max(1, min(4, (isa.registers - 4) // total)) if is_narrow and total else 4
        bulk = Bulk(
            total * isa.bits // 8, element, rows, 16 if is_narrow else 8, is_narrow=is_narrow
        )
        spills = 1536 if is_narrow and isa.bits > 256 else 0  # it has 32 registers
        arrays = writer.array_bytes
        return FieldCode("bundle/clmul.c.j2", values, *sizes, tables, arrays, bulk, spills)

    def fuse_tower(
        self, field: Field, isa: Isa, choices: Choices, constants: Mapping[str, int], usage: Usage
    ) -> FusedTower:
        recipe = Recipe.from_choices(field, isa, choices)
        if recipe.fusion != "halves":
            writer = Writer(field, isa, recipe, is_small=usage.is_small)
            products = _products(writer, usage)
            return FusedTower("bundle/clmul_products.c.j2", products, False, writer.array_bytes)
        writer = Writer(field.base, isa, recipe, double=True)
        halves = {name: field.halves(constant) for name, constant in constants.items()}
        values = {
            "mul_sum": writer.mul_sum(),
            "square": writer.square(),
            "constants": halves,
            "factors": {c: writer.scale(c) for pair in halves.values() for c in pair if c > 1},
        }
        return FusedTower("bundle/clmul_tower.c.j2", values, has_sums=True)


def _products(writer: Writer, usage: Usage) -> dict[str, object]:
    return {
        "mul": writer.mul(),
        "mul_sum": writer.mul_sum() if usage.sums else None,
        "square": writer.square(),
        "mul_two_way": writer.mul(two_way=True) if usage.two_way else None,
        "square_two_way": writer.square(two_way=True) if usage.two_way else None,
    }


def _stored_words(field: Field) -> int:
    return word_count(field) * len(field.halves(0))


def _is_dense(field: Field, constant: int) -> bool:
    """Whether a product by the constant is best left to the general one."""
    size = word_count(field)
    return sum(min(4, word.bit_count()) for word in to_words(constant, size)) > max(8, 2 * size)


@lru_cache(maxsize=16)
def _power_table(field: Field, run: int) -> Table:
    base, rows = 2, [1]
    for _ in range(run):
        base = field.square(base)
    while len(rows) < STORED_BITS * word_count(field):  # so that a lazy element needs no reduction
        rows.append(field.mul(rows[-1], base))
    return _map_table(f"powers_{run}", f"{run} squarings", field, rows)


@lru_cache(maxsize=4)
def _half_trace_table(field: Field) -> Table:
    return _map_table("half_traces", "The half-trace", field, field.half_traces)


def _map_table(name: str, about: str, field: Field, rows: Iterable[int]) -> Table:
    """The linear map that takes z^i to row i, by diagonals, as `k_apply_map` reads it."""
    pairs, width = -(-word_count(field) // 2), STORED_BITS
    raw = np.frombuffer(
        b"".join(row.to_bytes(width // 4 * pairs, "little") for row in rows), np.uint8
    )
    i, j = np.divmod(np.flatnonzero(np.unpackbits(raw, bitorder="little")), 2 * width * pairs)
    source, target = i // width, j // width
    byte, bit = np.divmod((j - i) % width, 8)
    step = width * (source // 2 * pairs + target // 2) + 8 * (width // 8 - 1 - byte) + bit
    places = 4 * step + 2 * ((source ^ target) % 2) + source % 2
    masks = np.zeros(4 * width * pairs * pairs, np.uint64)
    np.bitwise_or.at(masks, places, np.uint64(1) << ((i + bit) % width).astype(np.uint64))
    return Table(
        name, f"{about}, as a matrix by diagonals, for k_apply_map.", "uint64_t", masks.tolist()
    )
