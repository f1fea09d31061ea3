"""The generator's mathematics, and the C that reduces and recodes scalars."""

import ctypes
import random
from pathlib import Path

import pytest

from gentune.codegen.render import with_prefix
from gentune.families.koblitz import methods as emitted
from gentune.families.koblitz import tau
from gentune.families.koblitz.digits import Ring, digits_of, expansion_length
from gentune.families.koblitz.structure import koblitz_of, ring_of, tau_widths
from gentune.formats.curves.catalog import catalog, find
from gentune.reference.curve import Curve
from gentune.reference.field import Field
from gentune.symbols import Symbol, reach
from gentune.toolchain.temporary import temporary_directory
from gentune.tracing.formula import Formula
from support.koblitz import KAT
from support.library import bundle_of, host, junk
from support.oracles import affine_points

RINGS = [Ring(2, 1), Ring(2, -1), Ring(4, 1), Ring(4, -1), Ring(4, 3)]
# Digits of a reduced scalar, by rising width.
LENGTHS = {
    "sect163k1": (83, 56, 42, 33),
    "sect233k1": (118, 79, 59, 47),
    "sect239k1": (121, 81, 61, 48),
    "sect283k1": (143, 95, 72, 57),
    "koblitz4_149": (130, 65, 43),
    "sect409k1": (206, 137, 103, 82),
    "sect571k1": (287, 191, 144, 115),
}


def test_just_the_koblitz_curves_of_the_catalogue_are_recognised():
    assert [target.name for target in catalog() if koblitz_of(target.curve)] == list(LENGTHS)


def test_mu_agrees_with_a_count_of_the_points_over_the_subfield():
    four = Field(0b111)
    for a, b in ((a, b) for a in range(4) for b in range(1, 4)):
        ring = ring_of(Curve(four, a, b, (0, 0), 3, 1))
        points = [p for p in affine_points(four, a, b) if max(p) < ring.q]
        assert len(points) + 1 == ring.q + 1 - ring.mu


def test_the_constants_of_koblitz4_149():
    found, known = koblitz_of(find("koblitz4_149").curve), KAT["curve"]
    assert found.ring == (4, known["tau_mu"])
    assert found.eigenvalue == int(known["tau_eigenvalue"], 16)
    assert list(found.delta.value) == [int(part, 16) for part in known["delta"]]


@pytest.mark.parametrize("name", LENGTHS)
def test_delta_has_the_order_as_its_norm_and_gives_these_lengths(name):
    curve = find(name).curve
    found = koblitz_of(curve)
    assert found.ring.norm(found.delta.value) == curve.order
    every = (digits_of(found.ring, width) for width in sorted(tau_widths(curve)))
    assert tuple(expansion_length(each, found.delta.most_norm) for each in every) == LENGTHS[name]


@pytest.mark.parametrize("ring", RINGS, ids=str)
def test_every_small_number_has_its_expansion_and_every_entry_its_link(ring):
    for width in range(3, 7) if ring.q == 2 else range(2, 5):
        digits = digits_of(ring, width)
        length, step = expansion_length(digits, 1500), ring.power(width - 1)
        for number in ring.odd_numbers(1500):
            total = 0, 0
            for v in reversed(digits.recode(number, length)):
                total = tuple(map(sum, zip(ring.mul(total, step), digits.alphas[v], strict=True)))
            assert total == number
        built = {0: (1, 0)}
        for entry, i, i_is_minus, j, j_is_minus in digits.links:
            pairs = zip(built[i], ring.mul(built[j], (0, 1)), strict=True)
            built[entry] = tuple((-1) ** i_is_minus * x + (-1) ** j_is_minus * y for x, y in pairs)
        assert built == dict(enumerate(digits.entries))


@pytest.mark.parametrize(
    ("step", "name", "products", "squares"),
    [
        (tau.leftward_step, "K-233", 6, 14),
        (tau.rightward_step, "K-233", 6, 10),
        (tau.leftward_step, "K-163", 7, 14),
        (tau.rightward_step, "koblitz4_149", 7, 10),
    ],
)
def test_the_cost_of_a_digit_of_four_bits(step, name, products, squares):
    counts = Formula(step).given(squarings=4).trace(find(name)).operations()
    assert (counts["mul"], counts["square"]) == (products, squares)


def check_recoder(name, teeth, trusts):
    target = find(name)
    curve, length = target.curve, emitted.TauComb.digits(target.curve, teeth)
    (method,) = emitted.TauComb(teeth, length, 1).needs(curve).methods
    sizes = {key: value for key, (value, _) in method.sizes.items()}
    sizes["K_DIGIT_BYTES"] = method.digit_bytes
    given = Symbol("kernel/sizes", "".join(f"#define {key} {x}\n" for key, x in sizes.items()))
    symbols = reach(
        ["constants/tau_for_generator"], [given, Symbol("NAME_scalar.h"), *method.symbols]
    )
    header = with_prefix("".join(symbol.text for symbol in symbols), "t")
    files = bundle_of(target, ["clmul-portable"], ["ecdh"]).files | {"recoder.h": header}
    with temporary_directory(files) as folder:
        flags = ["-fPIC", "-shared", f"-I{folder}", f"-DT_TRUSTS_MUL64={trusts}"]
        harness = Path(__file__).with_name("recode.c")
        code = ctypes.CDLL(str(host().compiler.link([harness], folder / "recode.so", flags)))
    assert code.limb_bytes() == 4 + 4 * trusts

    found, n, draw = koblitz_of(curve), curve.order, random.Random(teeth)
    digits = digits_of(found.ring, 1 + teeth // found.ring.squarings)
    values = [a0 + a1 * found.eigenvalue for a0, a1 in digits.alphas.values()]
    step = pow(found.eigenvalue, digits.width - 1, n)
    powers = [1 << i for i in range(n.bit_length())]
    for k in (0, n - 1, n - 2, n // 2, *powers, *(draw.randrange(n) for _ in range(500))):
        code.recode(out := junk(method.digit_bytes), k.to_bytes(curve.scalar_bytes))
        packed, total = int.from_bytes(out), 0
        for i in reversed(range(length)):
            total = (total * step + values[packed >> teeth * i & digits.bound - 1]) % n
        assert total == k


RECODERS = [
    ("K-163", 2, 0),
    ("K-233", 3, 1),
    ("K-283", 8, 0),
    ("K-571", 5, 1),
    ("koblitz4_149", 4, 0),
    ("koblitz4_149", 8, 1),
]


@pytest.mark.parametrize(("name", "teeth", "trusts"), RECODERS)
def test_the_digits_add_up_to_the_scalar_on_limbs_of_either_size(name, teeth, trusts):
    check_recoder(name, teeth, trusts)


@pytest.mark.full
@pytest.mark.parametrize("trusts", [0, 1])
@pytest.mark.parametrize("name", LENGTHS)
def test_the_recoder_at_every_width(name, trusts):
    for teeth in range(2, 9):
        if emitted.TauComb.digits(find(name).curve, teeth):
            check_recoder(name, teeth, trusts)
