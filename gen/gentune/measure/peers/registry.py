"""The peers there are, and the targets and operations that each serves."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from gentune.formats.curves.catalog import find
from gentune.formats.curves.genus2 import instances
from gentune.formats.shipped import complete_plan
from gentune.measure.candidates import Candidate, Setup
from gentune.measure.peers import crrl, mceliece, ntl, openssl, xs233
from gentune.measure.peers.peer import (
    CURVE_OPERATIONS,
    FIELD_OPERATIONS,
    UNCHECKED,
    Peer,
    left_out_on_failure,
)
from gentune.measure.peers.rows import ROW_PEERS
from gentune.plan import Plan
from gentune.reference.genus2.target import Genus2Target
from gentune.reference.target import Target
from gentune.toolchain.workloads import Workload


def is_curve(target: Target, name: str) -> bool:
    named = find(name)
    return named is not None and target.curve == named.curve


def _has_polynomial_basis(target: Target) -> bool:
    return not isinstance(target, Genus2Target) and target.field == target.field.base


def _generic_curve(target: Target) -> Genus2Target:
    """The one over a prime of the same kind."""
    return next(each for each in instances() if each.field.degree == target.field.degree)


def _build_generic(setup: Setup) -> list[Candidate]:
    plan = complete_plan(Plan(_generic_curve(setup.plan.target), {}), setup.kernels)
    own = setup._replace(plan=plan).candidates("generic", [Workload(UNCHECKED, None, 1)])
    return _as_unchecked(own, UNCHECKED, plan.target.name)


def _as_unchecked(candidates: Iterable[Candidate], operation: str, name: str) -> list[Candidate]:
    """A multiplication on another curve, which has no subgroup test either."""
    found = (each for each in candidates if each.operation == operation)
    return [replace(each, operation=UNCHECKED, implementation=name, is_peer=True) for each in found]


_GLS254, _X25519 = "crrl's GLS254", "OpenSSL's X25519"
PEERS = (
    Peer(
        "OpenSSL",
        FIELD_OPERATIONS + CURVE_OPERATIONS,
        _has_polynomial_basis,
        openssl.build,
        openssl.NEEDS,
    ),
    Peer(
        mceliece.NAME,
        ["block_mul"],
        lambda target: _has_polynomial_basis(target) and target.field.degree in mceliece.SETS,
        mceliece.build,
        joins_curve_comparisons=False,
    ),
    # NTL takes longer to compile than a curve does, and is no rival to one.
    Peer("NTL", FIELD_OPERATIONS, _has_polynomial_basis, ntl.build, ntl.NEEDS, False),
    Peer(
        xs233.NAME,
        xs233.OPERATIONS,
        lambda target: is_curve(target, "B-233") or is_curve(target, "K-233"),
        xs233.build,
        joins_curve_comparisons=False,
    ),
    Peer(crrl.CRRL, crrl.FUNCTIONS, lambda target: is_curve(target, "gls254"), crrl.build),
    Peer(
        _GLS254,
        [UNCHECKED],
        lambda target: is_curve(target, "koblitz4_149"),  # whose paper has GLS254 as its rival
        lambda setup: _as_unchecked(crrl.build(setup), "group_mul", _GLS254),
    ),
    Peer(
        "the generic curve",
        [UNCHECKED],
        lambda t: isinstance(t, Genus2Target) and t.curve != _generic_curve(t).curve,
        _build_generic,
        joins_curve_comparisons=False,  # where it is a target like any other
    ),
    Peer(
        _X25519,
        [UNCHECKED],
        lambda target: isinstance(target, Genus2Target),
        lambda setup: _as_unchecked(openssl.prime_curve(setup.harness, "X25519"), "ecdh", _X25519),
        openssl.NEEDS,
    ),
    *ROW_PEERS,
)


def peer_candidates(
    setup: Setup, operations: Collection[str], peers: Iterable[Peer] = PEERS
) -> list[Candidate]:
    """Of the peers that serve any of the operations. One that cannot run is noted and left out."""
    found = []
    for peer in peers:
        wanted = set(peer.operations).intersection(operations)
        if wanted and peer.serves(setup.plan.target):
            with left_out_on_failure(peer.name, peer.needs, setup.notify):
                found += [each for each in peer.build(setup) if each.operation in wanted]
    return found
