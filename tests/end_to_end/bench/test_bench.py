"""What `bench` reports, beside samples that 0.1.0 wrote. Nothing here depends on any speed."""

import json
import shlex
from functools import cache

import pytest

from gentune.backends.bitsliced.explain import fewest_gates
from gentune.backends.kernels import KERNELS
from gentune.formats.curves.target import load_target
from gentune.formats.shipped import complete_plan
from gentune.measure.candidates import Setup
from gentune.measure.peers.registry import peer_candidates
from gentune.measure.peers.rows import ROW_PEERS
from gentune.measure.rows import PRODUCTS
from gentune.plan import Plan
from gentune.toolchain.race import Harness
from support.library import host
from support.paths import FORMATS
from support.tools import gen_tune, missing

pytestmark = pytest.mark.xdist_group("bench")


def released(kind):
    return json.loads((FORMATS / f"bench-v1-{kind}.json").read_text())


@cache
def again(kind):
    """The sample's own command."""
    done = gen_tune(*shlex.split(released(kind)["command"])[1:])
    for peer in ("OpenSSL", "OpenSSL's X25519", "NTL"):
        if f"{peer} is left out" in done.stderr:
            missing(peer)
    document = json.loads(done.stdout)
    return document, document["benchmarks"][0], done.stderr


def first_product(benchmark):
    return next(x for x in benchmark["figures"] if x["operation"] == "block_mul")


def shape(value):
    """Without what a machine or a tuning decides. Rows are in no promised order."""
    if isinstance(value, dict):
        varying = ("cpu", "compiler", "generator", "plan", "best_kernel")
        return {shape(key): type(x) if key in varying else shape(x) for key, x in value.items()}
    if isinstance(value, list):
        return sorted(map(shape, value), key=repr)
    if isinstance(value, str):
        return value.removesuffix(" (no PCLMUL)")
    return float if isinstance(value, float) else value


@pytest.mark.parametrize("kind", ["field", "curve", "genus2"])
def test_the_json_has_the_first_versions_keys_and_rows(kind):
    expected = released(kind)
    expected["benchmarks"][0] |= {"plan": None, "simulated": None}  # newer, and seldom set
    (benchmark,) = (document := again(kind)[0])["benchmarks"]
    newer = ("ecdsa_verify_vartime", *PRODUCTS)
    kept = [x for x in benchmark["figures"] if x["operation"] not in newer]
    assert shape(document | {"benchmarks": [benchmark | {"figures": kept}]}) == shape(expected)


@pytest.mark.parametrize("kind", ["field", "curve", "genus2"])
def test_a_speedup_is_over_the_peers_figure_for_that_operation(kind):
    figures = again(kind)[1]["figures"]
    cycles = {(f["operation"], f["implementation"]): f["cycles"] for f in figures}
    pairs = [(f, peer) for f in figures for peer in f["speedups"]]
    assert pairs
    for ours, peer in pairs:
        theirs = cycles[ours["operation"].removesuffix("_vartime"), peer]
        assert ours["speedups"][peer] == pytest.approx(theirs / ours["cycles"])


def test_a_limit_is_the_fewest_gates_at_the_measured_rate():
    _, benchmark, _ = again("field")
    note, figure = benchmark["kernels"][0], first_product(benchmark)
    assert note["kernel"] == figure["implementation"] == "bitsliced-portable"
    assert note["limit_cycles"] == pytest.approx(fewest_gates(13) / 64 / note["issue_rate"])
    assert figure["share_of_limit"] == pytest.approx(note["limit_cycles"] / figure["cycles"])


def test_routes_name_kernels_and_ntl_says_how_it_was_built():
    _, benchmark, notes = again("field")
    assert {route["best_kernel"] for route in benchmark["routes"]} <= set(KERNELS)
    (peer,) = (name for name in first_product(benchmark)["speedups"] if "NTL" in name)
    assert ("no PCLMUL" in peer) == ("without PCLMUL" in notes)


@pytest.mark.parametrize(("size", "gates"), [(16, 350), (163, 16936), (571, 112779)])
def test_the_recurrences_give_the_known_gate_counts(size, gates):
    assert fewest_gates(size) == gates


@pytest.mark.parametrize(
    ("target", "kernel", "expected"),
    [
        ("sect113r1", "bitsliced-portable", ("logic", 9528 / 64)),
        ("gf2_127x2", "bitsliced-avx2", ("logic", 3 * 11458 / 256)),
        ("gf2_233", "clmul-pclmul", ("multiplier", 9)),
        ("gf2_233", "clmul-avx2", ("multiplier", 4.5)),
        ("gf2_127x2", "clmul-vpclmul-one", ("multiplier", 4.5)),
        ("gf2_233", "clmul-portable", None),
    ],
)
def test_limits_count_merged_gates_or_products_of_words(target, kernel, expected):
    limit = KERNELS[kernel].backend.limit(load_target(target).field, KERNELS[kernel].isa)
    assert (limit and (limit.name, limit.needed)) == expected


@pytest.mark.parametrize(
    ("target", "served"),
    [
        ("0x11d", {"ISA-L": {"scale", "axpy", "matmul"}, "M4RIE": {"solve"}}),
        ("0x1100b", {"gf-complete": {"scale", "axpy"}}),
        ("128,7,2,1,0", {"OpenSSL's GHASH": {"horner"}}),
    ],
)
def test_the_peers_on_rows_give_our_answers(tmp_path, target, served):
    """A peer whose result differs is left out, with a note."""
    kernels = [KERNELS["clmul-portable"]]
    plan = complete_plan(Plan(load_target(target), {}), kernels)
    setup = Setup(Harness(host(), tmp_path), plan, kernels, missing)
    found = peer_candidates(setup, PRODUCTS, ROW_PEERS)
    assert {(x.implementation, x.operation) for x in found if x.is_peer} == {
        (peer, f"field_{verb}") for peer, verbs in served.items() for verb in verbs
    }
