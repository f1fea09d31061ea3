"""Times a bundle's functions, its peers and its limits, all interleaved in one race."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from gentune.backends.kernels import Kernel
from gentune.codegen.bundle import Bundle, Options, make_bundle
from gentune.families.registry import family_of, operation_of, select_operations
from gentune.measure.candidates import BATCH, Candidate, Setup, bundle_candidates, field_items, race
from gentune.measure.limits import KernelNote, race_with_limits
from gentune.measure.papers import Overview, PaperRow, genus2_row, gls254_rows
from gentune.measure.peers.peer import CURVE_OPERATIONS, FIELD_OPERATIONS
from gentune.measure.peers.registry import PEERS, peer_candidates
from gentune.measure.results import Figure
from gentune.measure.routing import Route, compare_routes, routed_operations
from gentune.measure.rows import PRODUCTS, RowRace
from gentune.operations.formulas import FORMULAS
from gentune.plan import LADDER, Plan
from gentune.reference.target import Target
from gentune.toolchain.simulation.machine import Simulator
from gentune.toolchain.workloads import Workload, build_bundles

_GROUP = ("mul", "ecdh", "verify", "verify_vartime", "mulgen", "sign", "hash", "add", "validate")
_USUAL = (
    *(*FIELD_OPERATIONS, *CURVE_OPERATIONS, "ecdsa_verify_vartime"),
    *(f"group_{each}" for each in _GROUP),
)
_LONG_CALLS = (10_000, 100_000)
_LONG_BATCH = 4096  # enough for the widest kernel to show its speed
_SHORT_BATCH = 32  # enough to show that a count gains nothing


@dataclass(frozen=True)
class Benchmark:
    target: str
    cpu: str
    compiler: str
    kernels: list[KernelNote]
    figures: list[Figure]
    routes: list[Route]
    papers: list[PaperRow]
    overview: Overview | None = None
    plan: str | None = None  # its name, if it raced with others for the target
    simulated: str | None = None  # what was counted, if nothing was timed


def usual_operations(target: Target) -> list[str]:
    """The common ones, or all of a target that has none of them, and any that a peer serves."""
    offered = [op.name for op in select_operations(target)]
    common = [name for name in _USUAL if name in offered] or offered
    served = [
        op for peer in PEERS if peer.serves(target) for op in peer.operations if op in offered
    ]
    own = [program.name for program in target.formulas if not program.is_variant]
    named = dict.fromkeys(own + common + served)
    return [op for op in named if not operation_of(target, op).is_bulk]


def benchmarks(
    setups: Mapping[str, Setup], seconds: float, routing: bool, scaling: bool
) -> list[Benchmark]:
    """Of one or more plans for a target, by name. They share a harness, and all take one race."""
    first = next(iter(setups.values()))
    if isinstance(machine := first.harness.machine, Simulator):
        named = ((name if len(setups) > 1 else None, each) for name, each in setups.items())
        return [_simulated(*each, machine, f"counted{i}") for i, each in enumerate(named)]
    harness, target = first.harness, first.plan.target
    operations = usual_operations(target)
    has_blocks = "block_mul" in operations
    if (routing or scaling) and not has_blocks:
        first.notify(
            f"note: {target.name} takes one item at a time, so no count changes its route or cost"
        )
    routed = routed_operations(target) if routing and has_blocks else []
    counts = (1, BATCH, *_LONG_CALLS * scaling) if has_blocks else (1,)
    bundles = [
        make_bundle(setup.plan, Options(f"timed{i}", setup.kernels, operations + routed))
        for i, setup in enumerate(setups.values())
    ]
    build_bundles(harness, bundles)
    ranked = [
        setup._replace(kernels=[source.kernel for source in bundle.kernels])
        for setup, bundle in zip(setups.values(), bundles, strict=True)
    ]
    is_alone = len(setups) == 1
    own = [_candidates(*each, counts, is_alone) for each in zip(ranked, bundles, strict=True)]
    if not target.curve:
        operations = [*PRODUCTS, *operations]
        own = [
            [*RowRace(x, x.plan.order).own(), *y] for x, y in zip(setups.values(), own, strict=True)
        ]
    peers = peer_candidates(first, operations)
    every, notes = race_with_limits(ranked[0], [*peers, *chain(*own)], seconds * len(setups))

    found, rest = [], iter(every[len(peers) :])
    for name, setup, bundle, candidates in zip(setups, ranked, bundles, own, strict=True):
        figures = [*islice(rest, len(candidates)), *every[: len(peers)]]
        figures.sort(key=lambda each: operations.index(each.operation))
        described = {source.kernel.name: source.description for source in bundle.kernels}
        benchmark = Benchmark(
            *(target.name, harness.machine.cpu, harness.machine.compiler.identity),
            [replace(note, plan=described[note.kernel]) for note in notes],
            figures,
            compare_routes(harness, bundle, target, seconds) if routed else [],
            gls254_rows(setup, figures, seconds / 2) if is_alone else [],
            genus2_row(target, figures),
            None if is_alone else name,
        )
        found.append(benchmark)
    return found


def _simulated(name: str | None, setup: Setup, machine: Simulator, prefix: str) -> Benchmark:
    """One item at a time, with no peers: those run only on real CPUs."""
    harness, plan, kernels, _ = setup
    own = [op.name for op in select_operations(plan.target, plan.ops) if not op.on_blocks]
    usual = usual_operations(plan.target)
    operations = usual if not own or (plan.target.curve and not plan.ops) else own
    bundle = make_bundle(plan, Options(prefix, kernels, operations))
    workloads = [Workload(op, None, 1) for op in operations]
    figures = race(
        harness, bundle_candidates(harness, bundle, workloads, str(plan.method or "")), 0
    )
    notes = [KernelNote(x.kernel.name, x.description) for x in bundle.kernels]
    named = plan.target.name, machine.cpu, machine.compiler.identity
    return Benchmark(*named, notes, figures, [], [], None, name, machine.core.unit)


def _candidates(
    setup: Setup, bundle: Bundle, counts: Sequence[int], with_ladder: bool
) -> list[Candidate]:
    harness, plan, kernels, _ = setup
    operations = usual_operations(plan.target)
    workloads = [w for op in operations for w in _workloads(plan.target, op, kernels, counts)]
    candidates = bundle_candidates(harness, bundle, workloads, str(plan.method or ""))
    if with_ladder and (laddered := _beside_the_ladder(plan, kernels[0])):
        same = [w for w in workloads if w.operation in laddered and w.n <= BATCH]
        candidates += setup.by(LADDER).candidates("laddered", same)
    return candidates


def _workloads(
    target: Target, op: str, kernels: Sequence[Kernel], counts: Sequence[int]
) -> Iterator[Workload]:
    if operation_of(target, op).on_blocks:
        yield from (Workload(op, k.name, field_items(target, k.lanes)) for k in kernels)
        return
    is_users = operation_of(target, op).section is FORMULAS
    yield from (Workload(op, None, n) for n in (*counts, *[_LONG_BATCH] * is_users))
    if op in family_of(target).benchmarks:
        if BATCH not in counts:
            yield Workload(op, None, _SHORT_BATCH)
        yield from (Workload(op, kernel.name, kernel.lanes) for kernel in kernels)


def _beside_the_ladder(plan: Plan, kernel: Kernel) -> Sequence[str]:
    """The functions to time by the ladder too, where that is one method among others."""
    family = family_of(plan.target)
    methods = {
        each for role in family.roles for each in family.method_candidates(plan, kernel, role)
    }
    return (
        family.benchmarks
        if family.allows(LADDER) and not plan.is_small and methods - {LADDER}
        else ()
    )
