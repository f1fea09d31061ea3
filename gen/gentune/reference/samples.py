"""Items for known answers: a random one, then the edges. Kinds that meet in one function have the
same odd number of items, so that each item visits every lane."""

import hashlib
from functools import lru_cache, singledispatch

from gentune.reference.curve import Curve
from gentune.reference.functions import CurveFunctions, multiple, seed_bytes
from gentune.reference.genus2.functions import genus2_samples
from gentune.reference.genus2.target import Genus2Target
from gentune.reference.group_samples import group_samples
from gentune.reference.target import Target


@singledispatch
def samples(target: Target, kind: str) -> list[bytes]:
    if kind != "element":
        assert target.curve
        return (group_samples if kind.startswith("group_") else _curve_samples)(target.curve)[kind]
    width, top = target.field.byte_length, target.field.element(1 << target.field.degree - 1)
    edges = [x.to_bytes(width) for x in (256**width - 1, 1, 0, top)]
    return [_noise(i, width) for i in range(3)] + edges


@samples.register
def _(target: Genus2Target, kind: str) -> list[bytes]:
    return genus2_samples(target.curve)[kind]


def _noise(label: int, width: int) -> bytes:
    return hashlib.shake_128(bytes([label])).digest(width)


@lru_cache(maxsize=8)
def _curve_samples(curve: Curve) -> dict[str, list[bytes]]:
    n, width = curve.order, curve.scalar_bytes
    secret = 1 + int.from_bytes(_noise(0, width)) % (n - 1)
    scalars = [k.to_bytes(width) for k in (secret, 1, 0, n, 2, n - 1, 1)]

    point = multiple(curve, secret, curve.generator)
    even = curve.add(point, (0, curve.field.sqrt(curve.b)))
    assert point and even
    good, minus, outside, nothing = map(curve.encode, (point, curve.negate(point), even, None))
    off_curve = good[:-1] + bytes([good[-1] ^ 1])
    compressed = curve.compress(point)
    other_root = bytes([compressed[0] ^ 1]) + compressed[1:]

    keys = [scalars[0], scalars[3], scalars[0]]
    digests = [_noise(i, 32) for i in (1, 1, 2)]
    signed = CurveFunctions(curve).ecdsa_sign_deterministic(keys[0], digests[0]) or bytes(2 * width)
    return {
        "scalar": scalars,
        "point": [good, good, good, good, outside, curve.encode(curve.generator), off_curve],
        "summand": [good, good, good, nothing, nothing, good, outside],
        "addend": [curve.encode(curve.generator), good, minus, good, nothing, nothing, good],
        "compressed": [compressed, other_root, curve.compress(even)],
        "key": keys,
        "digest": digests,
        "hedge": [_noise(i, 32) for i in (3, 4, 5)],
        "seed": [
            _noise(6, seed_bytes(curve)),
            b"\xff" * seed_bytes(curve),
            bytes(seed_bytes(curve)),
        ],
        "key_pair": [scalars[0] + good],
        "signature": [signed, signed[:width] + bytes(width), signed],
        "signer": [good] * 3,
    }
