"""Items for the known answers of a GLS curve's group, under the rules of `samples`."""

import hashlib
from functools import lru_cache

from gentune.reference.curve import Curve
from gentune.reference.functions import multiple
from gentune.reference.group import group_of, little, tagged
from gentune.reference.group_functions import GroupFunctions


@lru_cache(maxsize=8)
def group_samples(curve: Curve) -> dict[str, list[bytes]]:
    group, functions, n = group_of(curve), GroupFunctions(curve), curve.order
    width, noise = curve.field.byte_length, hashlib.shake_128(b"group").digest(512)
    messages = [noise[32 * i : 32 * i + 32] for i in range(5)]
    secret = 1 + little(noise[-curve.scalar_bytes :]) % (n - 1)
    point = multiple(curve, secret, curve.generator)
    good, minus, base, neutral = map(
        group.encode, (point, curve.negate(point), curve.generator, None)
    )
    fields = [curve.field.element(i) for i in range(min(64, 1 << curve.field.degree))]
    strings = [x.to_bytes(width, "little") for x in fields]
    pointless = next(x for x in strings if functions.group_validate(x) is None)
    raw = group.encode_raw(point)
    outside = group.encode_raw(curve.add(point, (0, curve.field.sqrt(curve.b))))
    signed = group.sign(secret, good, tagged(messages[0]))
    squeezed = functions.lambda_compress(curve.encode(point)) or b""
    return {
        "group_scalar": [group.scalar(k) for k in (secret, 0, n, n - 1, 2, 1, 1)],
        "group_element": [good, good, good, good, neutral, pointless, _unreduced(good)],
        "group_addend": [base, good, minus, neutral, good, neutral, base],
        "group_raw": [raw, raw, raw, raw, group.encode_raw(None), outside, _unreduced(raw)],
        "group_key": [group.scalar(k) for k in (secret, 0, secret, secret, 1)],
        "group_pub": [good, good, good, good, neutral],
        "group_peer": [base, base, pointless, neutral, good],
        "group_signature": [signed] * 3 + [signed[: -curve.scalar_bytes] + group.scalar(n), signed],
        "group_pair": [group.scalar(secret) + good],
        "group_secret": messages,
        "group_flag": [b"\1"],
        "group_message": messages,
        "group_lambda": [squeezed, b"\xff" * width, *(x[::-1] for x in strings[:5])],
    }


def _unreduced(data: bytes) -> bytes:
    return data[:-1] + bytes([data[-1] | 0x80])
