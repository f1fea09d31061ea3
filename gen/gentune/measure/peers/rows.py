"""The peers of the functions on long rows. Each has its calls in runtime/harness/timing/peers/."""

from collections.abc import Callable, Mapping, Sequence

from gentune.codegen.render import runtime
from gentune.measure.candidates import Candidate, Setup, race
from gentune.measure.peers.peer import Peer
from gentune.measure.rows import RowRace, Steps
from gentune.operations.orders import BIG
from gentune.reference.field import Field
from gentune.reference.target import Target

_GCM = 1 << 128 | 0x87


def _peer(
    name: str,
    serves: Callable[[Field], bool],
    steps: Mapping[str, Steps],
    needs: str,
    *,
    header: str,
    libraries: Sequence[str],
    orders: Sequence[str] = (BIG, "little", "uint"),
) -> Peer:
    """`orders` are those in which its items are ours."""

    def build(setup: Setup) -> list[Candidate]:
        order = setup.plan.order if setup.plan.order in orders else orders[0]
        source = f"#define PEER_MODULUS {setup.plan.target.field.modulus & 0x1FF:#x}\n"
        source += runtime(f"harness/timing/peers/{header}")
        candidates = RowRace(setup, order).of_peer(name, source, steps, libraries)
        race(setup.harness, candidates, 0)  # if it does not link or is wrong, it is left out
        return candidates

    def is_served(target: Target) -> bool:
        return not target.curve and target.field == target.field.base and serves(target.field)

    return Peer(name, [f"field_{verb}" for verb in steps], is_served, build, needs, False)


ROW_PEERS = (
    _peer(
        "ISA-L",
        lambda field: field.modulus == 0x11D,
        {
            "scale": Steps("peer_scale", "prepare_one"),
            "axpy": Steps("peer_axpy", "prepare_one"),
            "matmul": Steps("peer_matmul", "prepare_all"),
        },
        "its headers (isa-l from conda-forge, or the slower libisal-dev)",
        header="isal.h",
        libraries=["-lisal"],
    ),
    _peer(
        "gf-complete",
        lambda field: field.modulus == 0x1100B,
        {verb: Steps(f"peer_{verb}", "prepare") for verb in ("scale", "axpy")},
        "its headers (libgf-complete-dev)",
        header="gf_complete.h",
        libraries=["-lgf_complete"],
        orders=["little", "uint"],
    ),
    _peer(
        "M4RIE",
        lambda field: field.degree == 8,
        {"solve": Steps("peer_solve", "prepare", "finish")},
        "its headers (libm4rie-dev and libm4ri-dev)",
        header="m4rie.h",
        libraries=["-lm4rie", "-lm4ri"],
    ),
    _peer(
        "OpenSSL's GHASH",
        lambda field: field.modulus == _GCM,
        {"horner": Steps("peer_horner", "prepare", "finish")},
        "OpenSSL's headers (libssl-dev)",
        header="ghash.h",
        libraries=["-lcrypto"],
        orders=["ghash"],
    ),
)
