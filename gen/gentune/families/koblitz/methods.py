"""What the tau-adic methods ask of a kernel: their fragments, digits and tables."""

from dataclasses import replace
from functools import lru_cache
from math import isqrt

from gentune.families.family import Sizes
from gentune.families.koblitz.digits import Digits, digits_of, expansion_length, naf_length
from gentune.families.koblitz.structure import Koblitz, Modulus, koblitz_of, tau_widths
from gentune.families.weierstrass import naf
from gentune.families.weierstrass.comb import Comb
from gentune.families.weierstrass.multipliers import POINT_METHOD, Multiplier
from gentune.families.weierstrass.routines import Needs, by_method
from gentune.literals import braces
from gentune.reference.curve import Curve, Point
from gentune.symbols import Symbol, choice, constant

_WIDEST_DIGITS = 9  # whose alphas fit a k_tau_recoding
_MOST_TWOS = 4  # in the cofactor of a curve whose every point the method can multiply


def left_to_right(curve: Curve, width: int) -> Multiplier:
    return _on_subgroup(curve, width, is_leftward=True)


def right_to_left(curve: Curve, width: int) -> Multiplier:
    return _on_subgroup(curve, width, is_leftward=False)


@lru_cache(maxsize=16)
def _on_subgroup(curve: Curve, width: int, is_leftward: bool) -> Multiplier:
    koblitz = _structure(curve)
    digits = digits_of(koblitz.ring, width)
    way = "left_to_right" if is_leftward else "right_to_left"
    chosen = choice(POINT_METHOD, f"curve/koblitz/point_{way}.h")
    recoding = _recoding("points", koblitz, koblitz.delta, digits)
    length = expansion_length(digits, koblitz.delta.most_norm)
    return _multiplier(curve, digits, length, is_leftward, chosen, recoding)


def any_point(curve: Curve, width: int) -> Multiplier | None:
    """For `k_any_base`, if the cofactor allows."""
    if curve.cofactor % (2 * _MOST_TWOS) == 0:
        return None
    koblitz = _structure(curve)
    digits = digits_of(koblitz.ring, width)
    recoding = _recoding("any", koblitz, koblitz.whole, digits)
    length = expansion_length(digits, koblitz.whole.most_norm)
    return _multiplier(curve, digits, length, True, recoding)


def delta_test(curve: Curve, width: int) -> Multiplier | None:
    """For `k_is_member`, if delta kills just the subgroup. A width of 0 is the usual."""
    koblitz = koblitz_of(curve)
    if not koblitz or koblitz.ring.norm(koblitz.delta.value) != curve.order:
        return None
    digits = digits_of(koblitz.ring, width or tau_widths(curve)[0])
    length = expansion_length(digits, curve.order)
    codes = [(v + digits.bound) // 2 for v in digits.recode(koblitz.delta.value, length)]
    packed = sum(code << digits.squarings * i for i, code in enumerate(codes))
    initialiser = braces(packed.to_bytes(_digit_bytes(digits, length)))
    own = constant("delta_digits", "The tau-adic digits of delta.", "uint8_t {}[]", initialiser)
    chosen = choice("chosen/subgroup_test", "curve/koblitz/member_by_delta.h")
    method = _multiplier(curve, digits, length, True, chosen, own)
    return replace(method, sizes={**method.sizes, "K_TAU_DELTA_LENGTH": (length, "its digits")})


def _multiplier(
    curve: Curve, digits: Digits, length: int, is_leftward: bool, *symbols: Symbol
) -> Multiplier:
    squarings, rows = digits.squarings, len(digits.entries)
    products, squares = length * (6.0 + bool(curve.a)), length * (2.0 + 2 * squarings)
    if is_leftward:  # passes count as products, and a tower inverts on one half
        products += (14 + length / 8) * rows
        squares += length * squarings + curve.field.base.degree**2 / curve.field.degree
    else:
        products += (18 + length / 3) * rows
    return Multiplier(
        [*symbols, _chain("tau_links", digits)],
        products,
        squares,
        {**_sizes(_structure(curve)), "K_TAU_SQUARINGS": (squarings, "bits of a tau-adic digit")},
        held=6 + 5 * rows,
        digit_bytes=_digit_bytes(digits, length),
        public={"squarings": squarings},
    )


def _chain(name: str, digits: Digits) -> Symbol:
    links = braces(braces(map(int, link)) for link in digits.links)
    about = "The chain that makes the table."
    return constant(name, about, "k_tau_link {}[]", links, "curve/koblitz/link.h")


@lru_cache(maxsize=8)
def tau_naf(curve: Curve, width: int) -> Multiplier:
    """For a curve over GF(2)."""
    koblitz, width = _structure(curve), min(width, _WIDEST_DIGITS)
    own, fixed = (digits_of(koblitz.ring, each) for each in (naf.POINT_WIDTH, width))
    length = max(naf_length(digits, koblitz.delta.most_norm) for digits in (own, fixed))
    forms = naf.Forms("curve/koblitz/naf.h", 1, length, _generator_alphas)
    method = forms.multiplier(curve, width)
    symbols = [
        _recoding("naf_points", koblitz, koblitz.delta, own),
        _recoding("naf_generator", koblitz, koblitz.delta, fixed),
        _chain("naf_links", own),
    ]
    sizes = {**_sizes(koblitz), "K_TAU_MU": (koblitz.ring.mu, "the trace of tau")}
    return replace(method, symbols=[*method.symbols, *symbols], sizes={**method.sizes, **sizes})


def _generator_alphas(curve: Curve, width: int) -> list[list[Point]]:
    return [_alphas_times(curve, digits_of(_structure(curve).ring, width), curve.generator)]


def _alphas_times(curve: Curve, digits: Digits, point: tuple[int, int]) -> list[Point]:
    bases = point, _squared(curve, point, digits.ring.squarings)
    parts = [
        {k: curve.multiply(k, base) for k in set(column)}
        for base, column in zip(bases, zip(*digits.entries, strict=True), strict=True)
    ]
    return [curve.add(parts[0][a0], parts[1][a1]) for a0, a1 in digits.entries]


def _comb_digits(curve: Curve, teeth: int) -> Digits:
    ring = _structure(curve).ring
    return digits_of(ring, 1 + teeth // ring.squarings)


class TauComb(Comb):
    """Its teeth are the bits of one tau-adic digit, and powers of tau stand for doublings."""

    method = "tau-comb"
    fragment = "curve/koblitz/tau_comb.h"
    holds = "each digit's alpha times a power of tau times the generator, in (x,s) coordinates"

    @staticmethod
    def digits(curve: Curve, teeth: int) -> int:
        """0 if there are no digits of so many bits."""
        digits = _comb_digits(curve, teeth)
        length = expansion_length(digits, _structure(curve).delta.most_norm)
        return length if digits.squarings == teeth else 0

    def needs(self, curve: Curve) -> Needs:
        koblitz = _structure(curve)
        digits, length = _comb_digits(curve, self.teeth), self.digits(curve, self.teeth)
        work = 8 * length + 60, 2 * length + 3 * self.teeth * (self.spacing - 1)
        comb = self.multiplier(curve, *work)
        method = replace(
            comb,
            symbols=[*comb.symbols, _recoding("generator", koblitz, koblitz.delta, digits)],
            sizes={**comb.sizes, **_sizes(koblitz)},
            digit_bytes=_digit_bytes(digits, length),
        )
        return by_method("fixed_base", method)

    def points(self, curve: Curve) -> list[list[Point]]:
        """Table i holds each alpha times tau^((w - 1) * spacing * i) times the generator."""
        digits, tables, base = _comb_digits(curve, self.teeth), [], curve.generator
        for _ in range(self.count):
            tables.append(_alphas_times(curve, digits, base))
            base = _squared(curve, base, self.teeth * self.spacing)
        return tables

    def start(self, curve: Curve) -> Point:
        return None


def _squared(curve: Curve, point: tuple[int, int], times: int) -> tuple[int, int]:
    x, y = point
    for _ in range(times):
        x, y = curve.field.square(x), curve.field.square(y)
    return x, y


def _structure(curve: Curve) -> Koblitz:
    koblitz = koblitz_of(curve)
    assert koblitz
    return koblitz


def _digit_bytes(digits: Digits, length: int) -> int:
    return -(-digits.squarings * length // 8)


def _number_bits(koblitz: Koblitz) -> int:
    """Enough, in whole words, for either part of any remainder and its sign."""
    largest = isqrt(3 * max(koblitz.whole.most_norm, koblitz.delta.most_norm))
    return 64 * (largest.bit_length() // 64 + 1)


def _sizes(koblitz: Koblitz) -> Sizes:
    return {
        "K_TAU_BITS": (_number_bits(koblitz), "of either part of r0 + r1 tau"),
        "K_TAU_SHIFT": (koblitz.delta.shift, "bits below the point of a quotient"),
    }


def _recoding(name: str, koblitz: Koblitz, modulus: Modulus, digits: Digits) -> Symbol:
    ring, bits = koblitz.ring, _number_bits(koblitz)
    parts = list(zip(*digits.alphas.values(), strict=True))
    width = 4 if max(map(max, parts)) < 8 else 8
    alphas = [sum(x + 2 ** (width - 1) << width * u for u, x in enumerate(xs)) for xs in parts]
    columns = ring.matrix(modulus.value)
    length = expansion_length(digits, modulus.most_norm)
    runs = f"K_TAU_RUNS({length}, {digits.squarings})"
    fields = (
        digits.squarings,
        length,
        runs,
        f"K_CEILING({length}, {runs})",
        digits.root,
        braces(map(braces, ring.matrix(digits.inverse_step))),
        width,
        braces(_limbs(packed, width * digits.bound) for packed in alphas),
        braces(_limbs(part, modulus.shift + bits) for part in modulus.reciprocal),
        braces(braces([braces(_limbs(-part, bits) for part in c)]) for c in columns),
    )
    initialiser = "{\n" + "".join(f"    {field},\n" for field in fields) + "}"
    about = "How these scalars are reduced and cut into digits."
    needs = "curve/koblitz/recode.h"
    return constant(f"tau_for_{name}", about, "k_tau_recoding {}", initialiser, needs)


def _limbs(value: int, bits: int) -> str:
    """In two's complement."""
    return braces(f"NAME_WORD({value >> at & 2**64 - 1:#x}U)" for at in range(0, bits, 64))
