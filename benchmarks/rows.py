"""Races the functions on long rows against their peers and the first release, from a plain `emit`.

python benchmarks/rows.py PYTHON_OF_THE_RELEASE
"""

import os
import subprocess
import sys
import timeit
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import zfec
from numpy.typing import NDArray

import gentune
from gentune.families.registry import family_of
from gentune.formats.curves.target import load_target
from gentune.formats.shipped import complete_plan
from gentune.measure.candidates import Candidate, Setup, race
from gentune.measure.peers.registry import peer_candidates
from gentune.measure.rows import RowRace, Steps
from gentune.plan import Plan
from gentune.reports.sheets import Sheet, print_sheet
from gentune.toolchain.machine import find_machine
from gentune.toolchain.race import Harness
from gentune.toolchain.temporary import temporary_directory

SECONDS = 5
GCM = "128,7,2,1,0"
RELEASE = "0.1.0's field_mul"
Row = dict[str, str]
PEERS = (
    ("0x11d", "matmul", "10 + 4 shards of 16 KiB, modulo 0x11d"),
    ("0x11d", "axpy", "axpy on 8 KiB, modulo 0x11d"),
    ("0x1100b", "scale", "scale of 8 KiB in GF(2^16)"),
    (GCM, "horner", "GHASH of 16 KiB"),
    ("0x11d", "solve", "solve of 64 by 64 with 64 sides, in GF(2^8)"),
)
RELEASED_PRODUCT = """
#include "PREFIX/PREFIX.h"
static void prepare(rows *r) {
    r->peer = PREFIX_context_init(noise(PREFIX_context_bytes(), 0), PREFIX_context_bytes(), NULL);
}
static void product(rows *r) { PREFIX_field_mul(r->peer, r->out[0], r->in[0], r->in[1], r->n); }
"""


def setup_for(harness: Harness, name: str) -> Setup:
    target = load_target(name)
    kernels = list(filter(harness.machine.runs, family_of(target).kernels.values()))
    return Setup(harness, complete_plan(Plan(target, {}), kernels), kernels, sys.exit)


def compared(work: str, peer: str, ours: float, theirs: float, unit: str = "cycles") -> Row:
    times = {"ours": f"{ours:,.0f}", "theirs": f"{theirs:,.0f}", "unit": unit}
    return {"work": work, "against": peer, **times, "speed": f"{theirs / ours:.2f}x"}


def raced(
    harness: Harness, works: Sequence[str], ours: list[Candidate], peer: Candidate
) -> list[Row]:
    *own, other = race(harness, [*ours, peer], SECONDS)
    return [
        compared(work, peer.implementation, x.cycles * x.n, other.cycles * other.n)
        for work, x in zip(works, own, strict=True)
    ]


def against_peers(harness: Harness) -> Iterator[Row]:
    for name, verb, work in PEERS:
        setup = setup_for(harness, name)
        *ours, peer = peer_candidates(setup, [f"field_{verb}"])
        rows = RowRace(setup, setup.plan.order)
        yield from raced(harness, [work], ours or rows.own([(verb, peer.n)]), peer)


def against_release(harness: Harness, python: str) -> Iterator[Row]:
    for name, verbs, n in (
        ("gf2_64", ("mul", "dot", "horner"), 1024),
        (GCM, ("mul", "dot", "horner"), 512),
        ("0x11d", ("scale",), 32),
    ):
        rows = RowRace(setup_for(harness, name), "big")
        m = rows.setup.plan.target.field.degree
        prefix, folder = f"released{m}", harness.folder / f"released{m}"
        emit = python, "-m", "gentune", "emit", name, "--prefix", prefix, "-o", folder
        subprocess.run(emit, check=True, capture_output=True)
        source = RELEASED_PRODUCT.replace("PREFIX", prefix)
        (peer,) = rows.candidates(RELEASE, source, [("mul", n, Steps("product", "prepare"))])
        objects = harness.machine.compiler.compile(sorted(folder.glob("*.c")))
        works = [f"{verb} of {n} items in GF(2^{m})" for verb in verbs]
        ours = rows.own([(verb, n) for verb in verbs])
        yield from raced(harness, works, ours, replace(peer, objects=[*peer.objects, *objects]))


def against_zfec() -> Row:
    shards = [os.urandom(65536) for _ in range(10)]
    field, encoder = gentune.load("0x11d"), zfec.Encoder(10, 14)
    units = [bytes(i == j for j in range(10)) for i in range(10)]
    matrix = np.array([list(row) for row in encoder.encode(units, range(10, 14))], np.uint8)
    calls = partial(field.matmul, matrix, shards), partial(encoder.encode, shards, (10, 11, 12, 13))
    if [row.tobytes() for row in calls[0]()] != list(calls[1]()):
        sys.exit("the parity is not zfec's")
    rounds = [[timeit.timeit(call, number=5) / 5e-6 for call in calls] for _ in range(300)]
    ours, theirs = np.min(rounds, axis=0)
    return compared("10 + 4 shards of 64 KiB, from Python", "zfec", ours, theirs, "µs")


def growth() -> Iterator[Row]:
    """From Python, which allocates only the results. The context is all the scratch there is."""
    field, matrix = gentune.load("0x11d"), np.array([[1, 1], [1, 2]], np.uint8)
    calls: dict[str, Callable[[NDArray[np.uint8]], object]] = {
        "scale": lambda x: field.scale(x, 7, out=x),
        "axpy": lambda x: field.axpy(x, x, 7, out=x),
        "dot": lambda x: field.dot(x, x),
        "horner": lambda x: field.horner(0, 7, x),
        "matmul": lambda x: field.matmul(matrix, x.reshape(2, -1)),
        "solve": lambda x: field.solve(matrix, x.reshape(2, -1)),
    }
    for name, call in calls.items():
        row = {"function": name}
        for mebibytes in (1, 64):
            x = np.frombuffer(bytearray(os.urandom(mebibytes << 20)), np.uint8)
            best = min(timeit.repeat(partial(call, x), number=1, repeat=15))
            tracemalloc.start()
            call(x)
            row[f"{mebibytes} MiB: ns a KiB"] = f"{best * 1e9 / (mebibytes << 10):,.0f}"
            row[f"{mebibytes} MiB: MiB allocated"] = (
                f"{tracemalloc.get_traced_memory()[1] / 2**20:.2f}"
            )
            tracemalloc.stop()
        yield row


def main(python: str) -> None:
    machine = find_machine()
    with temporary_directory({}) as folder:
        harness = Harness(machine, folder)
        rows = [*against_peers(harness), *against_release(harness, python), against_zfec()]
    print_sheet(Sheet(f"A whole call, on {machine.model}", rows, ("work", "against", "unit")))
    print_sheet(Sheet("Growth, modulo 0x11d", list(growth()), ("function",)))


if __name__ == "__main__":
    main(*sys.argv[1:])
