"""What every back end offers. docs/architecture.md lists the C names that its code defines."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from gentune.backends.explanation import Anatomy, Limit
from gentune.backends.representation import Representation
from gentune.ir.graph import Nodes
from gentune.isa import Isa
from gentune.literals import to_words
from gentune.reference.field import Field

Pair = tuple[int, int]
Choices = Mapping[str, Any]  # a back end's decisions for one kernel, as a plan stores them


class Table(NamedTuple):
    """Constant data, which the bundle holds once however many kernels read it."""

    name: str
    about: str  # what it holds
    type: str
    values: Sequence[int]


class Bulk(NamedTuple):
    """How a kernel runs the routines on long rows; see runtime/field/bulk.h."""

    total_bytes: int = 0  # of a sum of products that is yet to be reduced
    factor_bytes: int = 0  # of a coefficient that is ready to multiply many blocks
    rows: int = 4  # of a matrix, that share each block of input
    powers: int = 4  # the blocks of Horner's rule that share a reduction
    unroll: int = 1  # the blocks in a turn of a loop
    prefetch: int = 0  # the bytes by which a matrix product reads ahead
    is_narrow: bool = False  # whether totals are local variables

    @property
    def stack_bytes(self) -> int:
        """That a matrix product's totals take, where a compiler keeps none in registers."""
        return self.is_narrow * self.rows * self.unroll * self.total_bytes


@dataclass(frozen=True)
class FieldCode:
    """A field on one instruction set: a template, what fills it, and the sizes of its types."""

    template: str
    values: Mapping[str, object]
    lanes: int
    element_bytes: int
    scratch_bytes: int
    tables: Sequence[Table] = ()
    array_bytes: int = 0  # that a product keeps on the stack
    bulk: Bulk = Bulk()  # noqa: RUF009
    spill_bytes: int = 0  # the stack that its routines take, if that is less than usual


class FusedTower(NamedTuple):
    """A template that defines a tower's products and squares, and what fills it."""

    template: str
    values: Mapping[str, object]
    has_sums: bool = False  # and so the other linear operations, products by constants included
    array_bytes: int = 0


class Cycles(NamedTuple):
    """The cost model's guess at the cycles that one block takes."""

    mul: float
    square: float
    convert: float  # to pack it or unpack it
    convert_uint: float = 0  # the same for items that are padded to a word, if that differs
    word_terms: int = 64  # of a constant's word, beyond which more cost nothing
    by_factor: float = 0  # a product by a prepared coefficient, if that is far less than `mul`

    def scale(self, constant: int) -> float:
        """Of a product by it. Two terms cost about a square."""
        words = to_words(constant, -(-constant.bit_length() // 64))
        terms = sum(min(self.word_terms, word.bit_count()) for word in words)
        return min(self.mul, terms * self.square / 2)

    def doubled(self) -> "Cycles":
        """Those of a tower on this field."""
        mul, square = 3 * self.mul + self.square, 2.5 * self.square
        return Cycles(mul, square, 2 * self.convert, word_terms=self.word_terms)


class Fusion(NamedTuple):
    """The passes over formulas that a kernel asks for."""

    sums: bool = False  # `k_mul_sum`: two products that are added share a reduction
    two_way: bool = False  # `k_mul_two_way` and `k_square_two_way`: two-way SIMD
    interleaved: bool = False  # independent products come in a row, for the CPU to overlap
    # Whether a constant is kept as the element `k_factor_NAME`, so that its products can take part.
    keeps: Callable[[int], bool] = lambda _: False
    # Lowers nodes, given the C of their inputs and results, as one program; or returns None.
    whole: Callable[[Nodes, Mapping[int, str], Mapping[str, int]], list[str] | None] | None = None


class Usage(NamedTuple):
    """What a kernel's formulas ask of its field, besides constants."""

    runs: Collection[int] = ()  # the counts that `k_square_times` is given
    sums: bool = False  # whether they call `k_mul_sum`
    two_way: bool = False
    sqrt: bool = False
    half_trace: bool = False
    basis: Representation | None = None  # if packing and unpacking must change the basis
    is_small: bool = False  # whether loops should stand for tables and unrolled code
    bulk: bool = False  # whether its routines keep totals and factors
    in_tower: bool = False


class Backend(Hashable, Protocol):
    name: str
    isas: Sequence[Isa]
    comb_teeth: Sequence[int]  # the widths that suit its lookups, the usual one first

    def lanes(self, isa: Isa) -> int: ...

    def widest(self, field: Field, isa: Isa) -> int:
        """The highest degree of a polynomial that its elements could be reduced by."""

    def default_choices(self, field: Field, isa: Isa) -> Choices:
        """What the cost model picks."""

    def check_choices(self, field: Field, isa: Isa, choices: object) -> Choices:
        """The choices in a plan, in canonical form. Raises ValueError, saying what is wrong."""

    def smallest(self, field: Field, isa: Isa, choices: Choices) -> Choices:
        """The same choices, less those that spend flash for speed."""

    def describe(self, field: Field, choices: Choices) -> str:
        """The choices in one line."""

    def explain(self, field: Field, isa: Isa, choices: Choices) -> Anatomy | None:
        """None if its product does not split."""

    def limit(self, field: Field, isa: Isa) -> Limit | None: ...

    def cycles(self, field: Field, isa: Isa, choices: Choices) -> Cycles: ...

    def fusion(self, field: Field, isa: Isa, choices: Choices) -> Fusion: ...

    def entry_bits(self, field: Field) -> int:
        """What a pair of elements takes in a `point_table`."""

    def point_table(
        self, name: str, about: str, field: Field, combs: Sequence[Sequence[Pair]]
    ) -> Table:
        """The combs, back to back, each as `k_look_up_pair` reads it."""

    def lookup_vectors(self, entries: int) -> int:
        """The memory that `k_look_up_pair` works in."""

    def generate(
        self,
        field: Field,
        isa: Isa,
        choices: Choices,
        constants: Mapping[str, int],
        usage: Usage,
    ) -> FieldCode:
        """A base field's code, with `k_scale_NAME` for each of the constants."""

    def fuse_tower(
        self, field: Field, isa: Isa, choices: Choices, constants: Mapping[str, int], usage: Usage
    ) -> FusedTower | None:
        """The back end's own arithmetic for a tower, if it has any."""
