"""Curves from Python."""

import multiprocessing
import pickle
import pydoc
import shlex
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gentune
from gentune.families.registry import ALL_OPERATIONS, select_operations
from gentune.formats.curves.target import load_target
from gentune.operations.answers import known_answers
from gentune.toolchain.temporary import put_files
from support.ecdsa_vectors import nist_cases
from support.library import host
from support.paths import CURVE_FILES

pytestmark = [pytest.mark.usefixtures("quick_loads"), pytest.mark.xdist_group("api")]

NAMES = ["B-163", "dstu4145-m163", "gls254", "bk_p61"]
TOY = CURVE_FILES / "curve13.toml"


@pytest.fixture
def curve():
    return gentune.load("B-163")


def assert_random_answers(library, op, columns, accepted):
    """No two answers are alike, and each satisfies a function that has known answers."""
    method = getattr(library, op.name)
    if len(op.outputs) == 2:
        secrets, keys = method(count=8)
        derive = library.public_key if op.name == "keygen" else library.group_mulgen
        assert np.array_equal(derive(secrets)[0], keys)
        assert len({key.tobytes() for key in keys}) == 8
        return
    key, digest = columns or ([5] * len(accepted), b"digest")
    signatures = []
    for _ in range(2):
        if op.inputs:
            signed, ok = method(key, digest)
        else:
            nonces = method(len(accepted))
            signed, ok = library.ecdsa_sign_precomputed(key=key, digest=digest, nonces=nonces)
        if op.name == "dstu_sign":
            verified = library.dstu_verify(signed, library.dstu_public_key(key)[0], digest)
        else:
            verified = library.ecdsa_verify(signed, library.public_key(key)[0], digest)
        assert ok.tolist() == verified.tolist() == accepted.tolist()
        signatures.append(signed[accepted])
    assert (signatures[0] != signatures[1]).any(axis=1).all()


def assert_answers(library, op):
    """The method gives the reference's answers, rejections included."""
    inputs, outputs, ok = zip(*known_answers(library.target, op), strict=True)
    columns = [
        np.uint8([list(item) for item in column])
        for column, kind in zip(zip(*inputs, strict=True), op.inputs.values(), strict=False)
        if not kind.is_optional
    ]
    if op.random:
        assert_random_answers(library, op, columns, np.array(ok))
        return
    result = getattr(library, op.name)(*columns)
    if op.has_ok:
        *result, accepted = result if op.outputs else [result]
        np.testing.assert_array_equal(accepted, np.array(ok), strict=True)
    if op.outputs:
        rows = result if isinstance(result, np.ndarray) else np.column_stack(result)
        np.testing.assert_array_equal(rows, np.uint8([*map(list, outputs)]), strict=True)


@pytest.mark.parametrize("name", NAMES)
def test_every_function_has_a_method_that_answers(name):
    library = gentune.load(name)
    for op in select_operations(library.target):
        if not op.on_blocks:
            assert_answers(library, op)


def test_those_targets_have_every_function():
    """test_rows.py has those on long rows."""
    wanted = {op for op in ALL_OPERATIONS.values() if not op.is_bulk}
    assert {op for name in NAMES for op in select_operations(load_target(name))} >= wanted


def test_a_genus_2_target_has_no_field_methods():
    with pytest.raises(TypeError, match="no functions on field elements"):
        gentune.load("bk_p61").from_ints([1])


def test_a_group_signature_follows_its_hash_name_and_seed():
    gls = gentune.load("gls254")
    secret, public = gls.group_keygen(2)
    plain, _ = gls.group_sign(secret, public, b"", hash_name="sha256")
    seeded, _ = gls.group_sign(secret, public, b"", hash_name="sha256", seed=[b"one", b"two"])
    assert (plain != seeded).any(axis=1).all()
    assert gls.group_verify(np.stack([plain, seeded]), public, b"", hash_name="sha256").all()
    assert not gls.group_verify(plain, public, b"").any()
    with pytest.raises(ValueError, match="lower-case letters"):
        gls.group_hash(b"", hash_name="SHA-256")
    with pytest.raises(TypeError, match="takes no keyword 'seed'"):
        gls.group_hash(b"", seed=b"")


def test_nists_signatures_get_their_verdicts(curve):
    cases = [case for case in nist_cases("SigVer.rsp")["B-163"] if len(case["digest"]) == 32]
    verdicts = curve.ecdsa_verify(
        [case["R"].to_bytes(21) + case["S"].to_bytes(21) for case in cases],
        [b"\4" + case["Qx"].to_bytes(21) + case["Qy"].to_bytes(21) for case in cases],
        [case["digest"] for case in cases],
    )
    assert verdicts.tolist() == [case["Result"].startswith("P") for case in cases]
    assert set(verdicts) == {True, False}


def test_a_nonce_signs_only_once(curve):
    (secret, key), nonces = curve.keygen(2), curve.ecdsa_precompute(2)
    with pytest.raises(ValueError, match="a nonce of its own"):
        curve.ecdsa_sign_precomputed(secret, b"digest", nonces[0])
    for copied in (nonces[::-1], nonces.tolist(), np.frombuffer(nonces.tobytes(), np.uint8)):
        with pytest.raises(TypeError, match="so that they are wiped"):
            curve.ecdsa_sign_precomputed(secret, b"digest", copied)
    signatures, _ = curve.ecdsa_sign_precomputed(secret, b"digest", nonces)
    assert curve.ecdsa_verify(signatures, key, b"digest").all()
    assert not curve.ecdsa_sign_precomputed(secret, b"another", nonces)[1].any()


def test_a_failure_of_the_random_source_is_raised(tmp_path):
    failing = "#define getrandom(...) (errno = EIO, -1)\n#define getentropy getrandom\n"
    put_files(tmp_path, {"sys/random.h": failing})
    broken = shlex.join([*host().compiler.command, f"-I{tmp_path}"])
    toy = gentune.load(TOY, ops=["keygen", "ecdsa_sign"], cc=broken)
    for call in (lambda: toy.keygen(1), lambda: toy.ecdsa_sign(1, b"digest")):
        with pytest.raises(OSError, match="random source"):
            call()


@pytest.mark.parametrize("name", ["keygen", "ecdsa_precompute", "ecdsa_sign"])
def test_what_a_signal_handler_raises_is_never_swallowed(curve, name):
    arguments = (
        [np.repeat(curve.keygen(1)[0], 50_000, 0), b"digest"] if "sign" in name else [50_000]
    )
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.005)
            getattr(curve, name)(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_items_may_be_held_in_the_ordinary_ways(curve):
    own, scalar = curve.target.curve, (5).to_bytes(21)
    expected = list(own.encode(own.multiply(5, own.generator)))
    for one in (5, np.int64(5), scalar, bytearray(scalar), memoryview(scalar), np.bytes_(scalar)):
        assert curve.public_key(one)[0].tolist() == expected
    for many in ([5], range(5, 6), iter([scalar]), np.array([scalar]), np.array([scalar], object)):
        assert curve.public_key(many)[0].tolist() == [expected]
    assert curve.point_validate([expected]).tolist() == [True]
    assert [x.shape for x in curve.public_key([])] == [(0, 43), (0,)]
    assert curve.ecdsa_sign([], [])[0].shape == (0, 42)
    with pytest.raises(TypeError, match="could be 21 numbers, or the bytes of one"):
        curve.public_key(list(scalar))


def test_methods_can_be_sent_to_a_pool_and_describe_themselves(curve):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        inverses = pool.map(curve.inv, [1, 2, 3])
        secrets, keys = pool.apply(curve.keygen, [1])
    assert curve.to_ints(curve.mul(inverses, [1, 2, 3])) == [1, 1, 1]
    assert np.array_equal(curve.public_key(secrets)[0], keys)
    described = pydoc.render_doc(curve.mul, renderer=pydoc.plaintext)
    assert "out=None" in described and "field_mul" in described and "__" not in described
    signing = " ".join(curve.ecdsa_sign_precomputed.__doc__.split())
    assert "wipe them all" in signing and "nonces: nonce, of 42 bytes" in signing


def test_threads_and_processes_share_a_library(curve):
    secrets, keys = curve.keygen(4000)
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(lambda part: curve.public_key(part)[0], np.split(secrets, 8)))
    assert np.array_equal(np.vstack(parts), keys)
    assert np.array_equal(pickle.loads(pickle.dumps(curve)).public_key(secrets[0])[0], keys[0])


def test_a_call_releases_the_gil(curve):
    """With no forced switches, this thread can run before the other ends only if it does."""
    secrets, keys = curve.keygen(20_000)
    curve.ecdh(secrets[0], keys[0])
    finished, interval = [], sys.getswitchinterval()
    worker = threading.Thread(target=lambda: finished.append(curve.ecdh(secrets, keys)))
    sys.setswitchinterval(1000)
    try:
        worker.start()
        ran_beside_it = not finished
    finally:
        sys.setswitchinterval(interval)
        worker.join()
    assert ran_beside_it


def test_a_small_curves_field_is_in_integers_and_its_points_are_not():
    toy = gentune.load(TOY, ops=["field_mul", "point_negate"])
    assert toy.mul(0x1000, 2) == np.uint16(0x1B)
    negated, ok = toy.point_negate(bytes.fromhex("04 0f76 1688"))
    assert (negated.tobytes(), ok) == (bytes.fromhex("04 0f76 19fe"), True)
    with pytest.raises(AttributeError, match="it has field_mul, mul, point_negate"):
        toy.ecdh  # noqa: B018
