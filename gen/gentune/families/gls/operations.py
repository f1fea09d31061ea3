"""The public functions that a GLS curve adds: Pornin's group, and a shorter compression."""

from dataclasses import replace

from gentune.families.gls import kinds
from gentune.families.gls.kinds import ADDEND, ELEMENT, GROUP_SCALAR, MESSAGE, PUBLIC_KEY, SECRET
from gentune.operations.curve import POINT, SEED, SUMMAND
from gentune.operations.record import Operation, Section, of_curve, vartime
from gentune.reference.group import compression_obstacle, group_obstacle, hashing_obstacle
from gentune.reference.group_functions import GroupFunctions

_GROUP = Section(
    "a GLS curve of cofactor 2",
    of_curve(GroupFunctions),
    preambles=("curve", "group"),
    folder="group",
    obstacle=of_curve(group_obstacle),
)
_HASHING = replace(_GROUP, obstacle=of_curve(hashing_obstacle))
_COMPRESSION = replace(_GROUP, obstacle=of_curve(compression_obstacle))
_VERIFY = Operation(
    _HASHING,
    "group_verify",
    "ok[i] = whether pub[i] is a public key and sig[i] its signature on message i.",
    outputs={},
    inputs={"sig": kinds.SIGNATURE, "pub": PUBLIC_KEY, "data": MESSAGE},
    reference=GroupFunctions.group_verify,
    routines=("group_recommit",),
    batched=True,
)

GROUP_OPERATIONS = (
    Operation(
        _GROUP,
        "group_mul",
        "out[i] = scalar[i] times element[i].",
        outputs={"out": ELEMENT},
        inputs={"scalar": GROUP_SCALAR, "element": ELEMENT},
        reference=GroupFunctions.group_mul,
        routines=("group_mul",),
        batched=True,
    ),
    Operation(
        _GROUP,
        "group_mulgen",
        "out[i] = scalar[i] times the generator: the public key of a secret one.",
        outputs={"out": ELEMENT},
        inputs={"scalar": GROUP_SCALAR},
        reference=GroupFunctions.group_mulgen,
        routines=("group_mulgen",),
        batched=True,
    ),
    Operation(
        _GROUP,
        "group_keygen",
        "Make n key pairs. Secrets are uniform in [1, order - 1], with a bias below 2^-128.",
        outputs={"secret": SECRET, "pub": PUBLIC_KEY},
        inputs={},
        reference=GroupFunctions.group_keygen,
        routines=("group_mulgen",),
        has_ok=False,
        random=SEED,
        batched=True,
    ),
    Operation(
        _GROUP,
        "group_add",
        "out[i] = p[i] + q[i].",
        outputs={"out": ELEMENT},
        inputs={"p": ELEMENT, "q": ADDEND},
        reference=GroupFunctions.group_add,
        routines=("group_add",),
        batched=True,
    ),
    Operation(
        _GROUP,
        "group_validate",
        "Test encodings. The neutral element is accepted.",
        outputs={},
        inputs={"element": ELEMENT},
        reference=GroupFunctions.group_validate,
        routines=("group_test",),
        batched=True,
        is_shallow=True,
    ),
    Operation(
        _GROUP,
        "group_negate",
        "out[i] = -element[i].",
        outputs={"out": ELEMENT},
        inputs={"element": ELEMENT},
        reference=GroupFunctions.group_negate,
        routines=("group_test",),
        batched=True,
    ),
    Operation(
        _GROUP,
        "group_equal",
        "same[i] is 1 if p[i] and q[i] are the same element, otherwise 0.",
        outputs={"same": kinds.FLAG},
        inputs={"p": ELEMENT, "q": ADDEND},
        reference=GroupFunctions.group_equal,
        routines=("group_test",),
        batched=True,
    ),
    Operation(
        _GROUP,
        "group_encode",
        "The element for each point. Infinity gives the neutral element.",
        outputs={"element": ELEMENT},
        inputs={"point": SUMMAND},
        reference=GroupFunctions.group_encode,
        routines=("group_encode", "in_subgroup"),
        batched=True,
    ),
    Operation(
        _GROUP,
        "group_decode",
        "The point for each element. The neutral element gives infinity.",
        outputs={"point": SUMMAND},
        inputs={"element": ELEMENT},
        reference=GroupFunctions.group_decode,
        routines=("group_decode",),
        batched=True,
    ),
    Operation(
        _HASHING,
        "group_hash",
        "Hash each message to an element, whose logarithm nobody knows.",
        outputs={"out": ELEMENT},
        inputs={"data": MESSAGE},
        reference=GroupFunctions.group_hash,
        routines=("group_map",),
        has_ok=False,
        batched=True,
    ),
    Operation(
        _HASHING,
        "group_sign",
        "Make Schnorr signatures. pub[i] is the public key of secret[i]; with any other the "
        "signature is invalid, but gives nothing away. Nonces hash the keys, the message and "
        "seed[i]. With empty seeds signing is deterministic; fresh random ones also guard against "
        "faults.",
        outputs={"sig": kinds.SIGNATURE},
        inputs={"secret": SECRET, "pub": PUBLIC_KEY, "data": MESSAGE, "seed": kinds.SALT},
        reference=GroupFunctions.group_sign,
        routines=("group_mulgen",),
        batched=True,
    ),
    _VERIFY,
    vartime(_VERIFY, ("group_recommit_vartime",)),
    Operation(
        _HASHING,
        "group_ecdh",
        "Derive keys that are bound to both public keys; pub[i] is that of secret[i]. A peer that "
        "is invalid or neutral is rejected, but its output is not zero: it is a failure key, which "
        "nobody without the secret can tell from a shared one. An invalid secret gives zeros.",
        outputs={"key": kinds.SHARED_KEY},
        inputs={"secret": SECRET, "pub": PUBLIC_KEY, "peer": kinds.PEER},
        reference=GroupFunctions.group_ecdh,
        routines=("group_mul",),
        batched=True,
    ),
    Operation(
        _GROUP,
        "group_ecdh_raw",
        'out[i] = scalar[i] times raw[i], both uncompressed: the "raw ECDH" by which papers '
        "compare speeds. It takes the neutral element and 0, and its result is not a key.",
        outputs={"out": kinds.RAW},
        inputs={"scalar": GROUP_SCALAR, "raw": kinds.RAW},
        reference=GroupFunctions.group_ecdh_raw,
        routines=("group_mul_raw",),
        batched=True,
    ),
    Operation(
        _COMPRESSION,
        "lambda_compress",
        "Aardal and Aranha's compression takes a point to x + u * bit, big-endian, where the bit "
        "is the lowest of x + y/x.",
        outputs={"out": kinds.LAMBDA},
        inputs={"point": POINT},
        reference=GroupFunctions.lambda_compress,
        routines=("lambda_compress", "in_subgroup"),
    ),
    Operation(
        _COMPRESSION,
        "lambda_decompress",
        "Undo Aardal and Aranha's compression, whose items are big-endian. An item is rejected "
        "unless it gives a point of prime order.",
        outputs={"point": POINT},
        inputs={"compressed": kinds.LAMBDA},
        reference=GroupFunctions.lambda_decompress,
        routines=("lambda_decompress",),
    ),
)
