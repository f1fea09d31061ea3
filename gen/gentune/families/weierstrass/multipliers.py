"""What each method of multiplying a point asks of a kernel."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from gentune.backends.backend import Pair
from gentune.families.family import MethodKind, Sizes
from gentune.reference.curve import Curve
from gentune.symbols import Symbol, choice

if TYPE_CHECKING:
    from gentune.families.weierstrass.comb import Comb

# Their contracts are in runtime/curve/weierstrass/, in fixed_base.h and variable_base.h.
GENERATOR_METHOD, POINT_METHOD = "chosen/generator_method", "chosen/point_method"


class PointTables(NamedTuple):
    """Public tables of one size, for `k_look_up_pair`. k_NAME(i) gives the i-th."""

    name: str
    label: str  # in the bundle, where kernels may have different ones
    about: str
    make: Callable[..., Sequence[Sequence[Pair]]]  # only once a kernel needs them
    arguments: tuple[object, ...]

    def points(self) -> Sequence[Sequence[Pair]]:
        return self.make(*self.arguments)


@dataclass(frozen=True)
class Multiplier:
    """A method's choice of fragments, and the constants that they read."""

    symbols: Sequence[Symbol]
    products: float  # for the cost model
    squares: float
    sizes: Sizes = field(default_factory=dict)
    held: int = 0  # the elements at K_HELD(m)
    digit_bytes: int = 0  # of a recoded scalar, if it recodes
    tables: Sequence[PointTables] = ()
    public: Mapping[str, int] = field(default_factory=dict)  # parameters of its formulas


def ladder_work(bits: int) -> tuple[float, float]:
    return 5.8 * bits + 15, 5 * bits


def ladder(curve: Curve, _: int) -> Multiplier:
    chosen = choice(POINT_METHOD, "curve/weierstrass/point_by_ladder.h")
    return Multiplier([chosen], *ladder_work(curve.order.bit_length()))


def generator_ladder(curve: Curve) -> Multiplier:
    chosen = choice(GENERATOR_METHOD, "curve/weierstrass/generator_by_ladder.h")
    return Multiplier([chosen], *ladder_work(curve.order.bit_length()))


def as_point(method: Multiplier) -> Multiplier:
    """For the generator, by a method for any point."""
    chosen = choice(GENERATOR_METHOD, "curve/weierstrass/generator_by_point.h")
    return replace(method, symbols=[*method.symbols, chosen])


def window(curve: Curve, width: int) -> Multiplier:
    bits, multiples = curve.order.bit_length(), 1 << width - 1
    additions = bits / width + multiples
    work = (2 if curve.b == 1 else 4) * bits + 9 * additions, 5 * bits + 6 * additions
    chosen = choice(POINT_METHOD, "curve/weierstrass/window.h")
    sizes = {"K_WINDOW": (width, "bits of a signed window")}
    return Multiplier([chosen], *work, sizes, held=4 * (1 + multiples))


@dataclass(frozen=True)
class BinaryMethod(MethodKind):
    multiplier: Callable[[Curve, int], Multiplier] | None = None  # for a point, given a width
    raced: tuple[int, ...] = (0,)  # the widths that the tuner tries for a point, the usual first
    comb: "type[Comb] | None" = None  # for the generator
