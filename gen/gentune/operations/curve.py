"""The public functions on the keys and points of a binary curve."""

from dataclasses import replace

from gentune.operations.orders import BIG
from gentune.operations.record import Kind, Operation, Section, noise, of_curve
from gentune.reference.curve import Curve, multiple
from gentune.reference.functions import CurveFunctions, seed_bytes


def sample_key(curve: Curve) -> tuple[int, tuple[int, int]]:
    """A secret and its point. Samples share them, as each multiple is slow to compute."""
    secret = 1 + int.from_bytes(noise(0, curve.scalar_bytes)) % (curve.order - 1)
    point = multiple(curve, secret, curve.generator)
    assert point
    return secret, point


def outside_subgroup(curve: Curve) -> tuple[int, int]:
    point = curve.add(sample_key(curve)[1], curve.lift(0))
    assert point
    return point


@of_curve
def _scalars(curve: Curve) -> list[bytes]:
    secret, n = sample_key(curve)[0], curve.order
    return [k.to_bytes(curve.scalar_bytes) for k in (secret, 1, 0, n, 2, n - 1, 1)]


@of_curve
def _seeds(curve: Curve) -> list[bytes]:
    width = seed_bytes(curve)
    return [noise(6, width), b"\xff" * width, bytes(width)]


@of_curve
def _points(curve: Curve) -> list[bytes]:
    good, outside = map(curve.encode, (sample_key(curve)[1], outside_subgroup(curve)))
    off_curve = good[:-1] + bytes([good[-1] ^ 1])
    return [good, good, good, good, outside, curve.encode(curve.generator), off_curve]


@of_curve
def _summands(curve: Curve) -> list[bytes]:
    p = sample_key(curve)[1]
    return [*map(curve.encode, (p, p, p, None, None, p, outside_subgroup(curve)))]


@of_curve
def _addends(curve: Curve) -> list[bytes]:
    p = sample_key(curve)[1]
    return [*map(curve.encode, (curve.generator, p, curve.negate(p), p, None, None, p))]


@of_curve
def _compressed(curve: Curve) -> list[bytes]:
    good, outside = map(curve.compress, (sample_key(curve)[1], outside_subgroup(curve)))
    return [good, bytes([good[0] ^ 1]) + good[1:], outside]


SCALAR = Kind("scalar", "NAME_SCALAR_BYTES", of_curve(lambda c: c.scalar_bytes), _scalars, BIG)
SEED = Kind("seed", "NAME_SEED_BYTES", of_curve(seed_bytes), _seeds)
POINT = Kind("point", "NAME_POINT_BYTES", of_curve(lambda c: c.point_bytes), _points)
SUMMAND = replace(POINT, name="point or infinity", samples=_summands)
_ADDEND = replace(SUMMAND, samples=_addends)
COORDINATE = Kind("coordinate", "NAME_FIELD_BYTES", lambda target: target.field.byte_length)
_COMPRESSED = Kind(
    "compressed point", "NAME_COMPRESSED_BYTES", lambda t: 1 + t.field.byte_length, _compressed
)

CURVE = Section(
    "a binary field",
    of_curve(CurveFunctions),
    preambles=("curve",),
    folder="curve",
    obstacle=lambda target: None if target.curve else "a curve, not a field",
)
DOUBLE_MULTIPLICATION = ("variable_base", "fixed_base", "add_points", "in_subgroup")

CURVE_OPERATIONS = (
    Operation(
        CURVE,
        "public_key",
        "pub[i] = secret[i] times the generator.",
        outputs={"pub": POINT},
        inputs={"secret": SCALAR},
        reference=CurveFunctions.public_key,
        routines=("fixed_base",),
    ),
    Operation(
        CURVE,
        "keygen",
        "Make n key pairs. Secrets are uniform in [1, order - 1], with a bias below 2^-128.",
        outputs={"secret": SCALAR, "pub": POINT},
        inputs={},
        reference=CurveFunctions.keygen,
        routines=("fixed_base",),
        has_ok=False,
        random=SEED,
        batched=True,
    ),
    Operation(
        CURVE,
        "point_mul",
        "out[i] = scalar[i] times point[i].",
        outputs={"out": POINT},
        inputs={"scalar": SCALAR, "point": POINT},
        reference=CurveFunctions.point_mul,
        routines=("variable_base", "in_subgroup"),
    ),
    Operation(
        CURVE,
        "point_mul_unchecked",
        "out[i] = scalar[i] times point[i], without the subgroup test but with all the others. "
        "The result is right for any point on the curve, and may be infinity. With a point of "
        "small order it gives away the scalar's residue: never pass a stranger's point with a "
        "secret scalar.",
        outputs={"out": POINT},
        inputs={"scalar": SCALAR, "point": POINT},
        reference=CurveFunctions.point_mul_unchecked,
        routines=("any_base", "on_curve"),
    ),
    Operation(
        CURVE,
        "point_double_mul",
        "out[i] = u[i] times the generator, plus v[i] times point[i]. It may be infinity.",
        outputs={"out": POINT},
        inputs={"u": SCALAR, "v": SCALAR, "point": POINT},
        reference=CurveFunctions.point_double_mul,
        routines=DOUBLE_MULTIPLICATION,
        batched=True,
    ),
    Operation(
        CURVE,
        "point_add",
        "out[i] = p[i] + q[i]. Any of the three may be infinity.",
        outputs={"out": SUMMAND},
        inputs={"p": SUMMAND, "q": _ADDEND},
        reference=CurveFunctions.point_add,
        routines=("add_points", "in_subgroup"),
    ),
    Operation(
        CURVE,
        "point_validate",
        "Test points, as for public keys. Infinity is rejected.",
        outputs={},
        inputs={"point": POINT},
        reference=CurveFunctions.point_validate,
        routines=("in_subgroup",),
        is_shallow=True,
    ),
    Operation(
        CURVE,
        "point_negate",
        "out[i] = -point[i], which may be infinity.",
        outputs={"out": SUMMAND},
        inputs={"point": SUMMAND},
        reference=CurveFunctions.point_negate,
        routines=("in_subgroup",),
    ),
    Operation(
        CURVE,
        "point_compress",
        "Write points in SEC 1's compressed form.",
        outputs={"out": _COMPRESSED},
        inputs={"point": POINT},
        reference=CurveFunctions.point_compress,
        routines=("compress", "in_subgroup"),
    ),
    Operation(
        CURVE,
        "point_decompress",
        "Read SEC 1's compressed form. An item is rejected unless it gives a point of prime order.",
        outputs={"out": POINT},
        inputs={"compressed": _COMPRESSED},
        reference=CurveFunctions.point_decompress,
        routines=("decompress", "in_subgroup"),
    ),
    Operation(
        CURVE,
        "ecdh",
        "shared_x[i] = the x-coordinate of secret[i] times peer[i], with its leading zeros. "
        "It is not a key: apply a KDF.",
        outputs={"shared_x": COORDINATE},
        inputs={"secret": SCALAR, "peer": POINT},
        reference=CurveFunctions.ecdh,
        routines=("variable_base", "in_subgroup"),
        batched=True,
    ),
    Operation(
        CURVE,
        "ecdh_cofactor",
        "Cofactor Diffie-Hellman: the x-coordinate of cofactor times secret[i] times peer[i]. "
        "A peer must lie on the curve and not have small order, but the cofactor stands in for "
        "the subgroup test. It is not a key: apply a KDF.",
        outputs={"shared_x": COORDINATE},
        inputs={"secret": SCALAR, "peer": POINT},
        reference=CurveFunctions.ecdh_cofactor,
        routines=("variable_base", "clear_cofactor", "on_curve"),
        batched=True,
    ),
)
