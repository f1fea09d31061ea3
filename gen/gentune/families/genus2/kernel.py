"""The kernels of a genus-2 bundle: each model's fragments, formulas and constants."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from gentune.backends.backend import Choices
from gentune.backends.kernels import Kernel
from gentune.backends.prime.backend import Prime, PrimeCode
from gentune.families.family import KernelSource, Sizes
from gentune.families.genus2 import field, jacobian, kummer
from gentune.plan import LADDER, VARIABLE, Method
from gentune.reference.genus2.curves import BuhlerKoblitzCurve, Genus2Curve
from gentune.reference.genus2.lattice import Lattice
from gentune.reference.genus2.target import Genus2Target
from gentune.symbols import Symbol, choice, constant, wanted
from gentune.tracing.formula import formulas_in

_WORD = 2**64
# The routines that are not in a fragment of their own name.
_FRAGMENTS = {"on_curve": "routines", "variable_base": "in_subgroup"}


class Model(NamedTuple):
    methods: Sequence[Method]  # of one name, the usual one first
    fragments: tuple[str, str, str]  # its points, and their multiples in the subgroup and anywhere
    products: int  # and squares, in one multiplication, roughly
    memory_bytes: int  # a bound, which C checks


_WINDOWS = [Method("window", width) for width in (5, 4, 3, 2)]
MODELS = {
    "generic": Model(_WINDOWS, ("jacobian", "window", "window"), 11_000, 2112),
    "buhler-koblitz": Model([Method("glv8")], ("jacobian", "glv_subgroup", "glv_any"), 4_300, 3648),
    "kummer": Model([LADDER], ("kummer", "kummer", "kummer"), 5_400, 256),
}


def kernel_source(
    target: Genus2Target, kernel: Kernel, choices: Choices, method: Method, routines: Sequence[str]
) -> KernelSource:
    curve, model = target.curve, MODELS[target.curve.model]
    code = Prime().generate(target.field, choices)
    description = Prime().describe(target.field, choices)
    fragments = {name: f"curve/genus2/{_FRAGMENTS.get(name, name)}.h" for name in routines}
    roles = zip(("model", "subgroup_method", "point_method"), model.fragments, strict=True)
    symbols = [choice(f"chosen/{role}", f"curve/genus2/{name}.h") for role, name in roles]
    missing = wanted(fragments.values(), symbols)
    for name, formula in formulas_in(field, jacobian, kummer).items():
        if f"formulas/{name}" in missing:
            text = code.lower(formula.trace(target)).text
            symbols.append(Symbol(f"formulas/{name}", text, ("kernel/elements",)))
    symbols += _constants(curve, code)
    values = dict(
        kernel=kernel,
        isa=kernel.isa,
        field=target.field,
        description=f"{description}; {method}",
        sizes=_sizes(curve, method),
        routines=fragments,
        **code.layout(),
    )
    methods, template = {VARIABLE: str(method)}, "bundle/genus2/kernel.c.j2"
    return KernelSource(
        kernel, methods, description, template, values, symbols, (), 1, model.memory_bytes
    )


def _sizes(curve: Genus2Curve, method: Method) -> Sizes:
    sizes = {
        "K_ORDER_BITS": (curve.order.bit_length(), "of the subgroup's order"),
        "K_MEMORY_BYTES": (MODELS[curve.model].memory_bytes, "of the context"),
    }
    entries, recoding = 1 + 2**method.width // 2, 1
    if isinstance(curve, BuhlerKoblitzCurve):
        digits = curve.jacobian_lattice.bits
        entries, recoding = 32, 12 + -(-digits // 8)
        sizes["K_DIGITS"] = digits, "bits of the longest mini-scalar"
        sizes["K_TEST_SIGNS"] = _byte(k < 0 for k in _test(curve)), "of the subgroup test's"
    elif method.width:
        sizes["K_WINDOW"] = method.width, "bits of a signed window"
    else:
        return sizes
    sizes["K_ENTRIES"] = entries, "of the table of divisors"
    sizes["K_RECODING_WORDS"] = recoding, "that hold a recoded scalar"
    return sizes


def _constants(curve: Genus2Curve, code: PrimeCode) -> Iterator[Symbol]:
    one, order = _c(code.in_memory(1)), _c(list(curve.order.to_bytes(curve.scalar_bytes)))
    yield constant("one", "In the layout.", "k_element {}", one, "kernel/elements")
    yield constant("order_bytes", "Big-endian.", "uint8_t {}[NAME_SCALAR_BYTES]", order)
    if not isinstance(curve, BuhlerKoblitzCurve):
        return
    factors = _c([[list(map(code.in_memory, row))] for row in curve.psi_factors])
    about = "What psi^i multiplies a divisor's coordinates by."
    yield constant("psi_factors", about, "k_point {}[8]", factors, "curve/genus2/points.h")
    for name, lattice in ("subgroup", curve.subgroup_lattice), ("jacobian", curve.jacobian_lattice):
        about, needs = f"For splits that hold on the whole {name}.", "curve/genus2/lattice.h"
        yield constant(f"{name}_lattice", about, "k_lattice {}", _c(_lattice(lattice)), needs)
    bits = range(curve.jacobian_lattice.bits)
    digits = _c([_byte(abs(k) >> j & 1 for k in _test(curve)) for j in bits])
    yield constant("test_digits", "Of the subgroup test.", "uint8_t {}[K_DIGITS]", digits)


def _test(curve: BuhlerKoblitzCurve) -> list[int]:
    first, *others = curve.subgroup_lattice.vector
    return [first - 1, *others]


def _byte(bits: Iterable[int]) -> int:
    return sum(bit << i for i, bit in enumerate(bits))


def _lattice(lattice: Lattice) -> list[object]:
    reciprocals = ((b << 256) // lattice.norm for b in lattice.cofactor)
    return [lattice.bits, [[x >> 64 * i for i in range(5)] for x in reciprocals], lattice.rows]


def _c(value: Any, depth: int = 0) -> str:
    """A number modulo 2^64, or an initialiser with a line for each row."""
    if isinstance(value, int):
        return f"{value % _WORD:#x}U" if value >> 8 else str(value)
    is_flat = all(isinstance(each, int) for each in value)
    comma = ", " if is_flat else ",\n" + "    " * (depth + 1)
    return "{" + comma.join(_c(each, depth + 1) for each in value) + "}"
