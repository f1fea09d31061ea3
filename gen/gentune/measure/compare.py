"""Measures a target's operations on each kernel and by each method, beside its peers."""

import json
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from gentune.backends.backend import Table
from gentune.codegen.bundle import Options, make_bundle
from gentune.codegen.selection import built_kernels
from gentune.families.family import KernelSource
from gentune.families.registry import ALL_OPERATIONS, family_of, operation_of, select_operations
from gentune.formats.curves.record import target_to_record
from gentune.formats.plan import plan_text
from gentune.formats.shipped import complete_plan
from gentune.measure.bench import usual_operations
from gentune.measure.candidates import (
    BATCH,
    Candidate,
    Resources,
    Setup,
    bundle_candidates,
    field_items,
    race,
)
from gentune.measure.counting import take_census
from gentune.measure.footprint import KernelObject, with_sections
from gentune.measure.jobs import Job, Selection, Site
from gentune.measure.peers import openssl
from gentune.measure.peers.peer import left_out_on_failure
from gentune.measure.peers.registry import PEERS, peer_candidates
from gentune.measure.peers.rows import ROW_PEERS
from gentune.measure.results import Comparison, printable
from gentune.measure.variants import Variant, method_of, variants
from gentune.messages import Notify
from gentune.plan import Plan
from gentune.reference.target import Target
from gentune.toolchain.machine import Machine
from gentune.toolchain.race import Harness, digest
from gentune.toolchain.workloads import Workload

Results = tuple[Comparison, ...]


@dataclass(frozen=True)
class Settings:
    selection: Selection
    ops: tuple[str, ...]  # none for the usual ones
    every_width: bool
    seconds: float


class Subject(NamedTuple):
    """What a `Comparison` says of its target."""

    name: str
    alias: str
    fingerprint: str
    security_bits: int | None


Entries = dict[Subject, list[Candidate]]


class Run(Job[Results]):
    """One race, which is built beside other work and then waits for a quiet machine."""

    seconds: float
    command: str
    _built: tuple[Harness, Entries, list[str]]

    @abstractmethod
    def build(self, harness: Harness, notify: Notify) -> Entries: ...

    def prepare(self, machine: Machine, folder: Path) -> None:
        harness, notes = Harness(with_sections(machine), folder), list[str]()
        self._built = harness, self.build(harness, notes.append), notes

    def run(self, site: Site) -> Results:
        harness, entries, notes = self._built
        for note in notes:
            site.notify(note)
        figures = iter(race(harness, chain(*entries.values()), self.seconds))
        return tuple(
            Comparison(site.origin(self.command), *subject, tuple(islice(figures, len(own))))
            for subject, own in entries.items()
            if own
        )


class ComparePrimeCurves(Run):
    """They are the peers of any curve, as they are what most programs use."""

    label, effort = "P-256 and X25519", 1

    def __init__(self, ops: Sequence[str], seconds: float, command: str) -> None:
        self.ops, self.seconds, self.command = ops, seconds, command
        self.key = repr((self.label, ops, seconds))

    def build(self, harness: Harness, notify: Notify) -> Entries:
        entries = {}
        for name, bits in openssl.ORDER_BITS.items():
            with left_out_on_failure(name, openssl.NEEDS, notify):
                wanted = [c for c in openssl.prime_curve(harness, name) if c.operation in self.ops]
                entries[Subject(name, "", name, bits // 2)] = wanted
        return entries


class CompareTarget(Run):
    def __init__(self, name: str, given: Plan, settings: Settings, command: str) -> None:
        self.label, self.given, self.settings, self.command = name, given, settings, command
        self.key = repr((name, plan_text(given), settings))
        self.effort, self.seconds = given.target.field.degree, settings.seconds
        self.ops = operations_for(given.target, settings.ops)

    def build(self, harness: Harness, notify: Notify) -> Entries:
        target = self.given.target
        kernels = self.settings.selection.kernels(target, harness.machine)
        kernels = built_kernels(harness.machine.prefers, self.given, kernels)
        whole = Variant(complete_plan(self.given, kernels), kernels, self.ops)
        others = self.settings.every_width, bool(self.settings.ops)
        candidates: list[Candidate] = []
        for number, variant in enumerate(variants(whole, *others)):
            candidates += self._candidates(harness, variant, f"variant{number}", candidates)
        peers = [peer for peer in PEERS if peer.joins_curve_comparisons or not target.curve]
        peers = [peer for peer in peers if peer not in ROW_PEERS]  # they take other sizes
        candidates += peer_candidates(Setup(harness, whole.plan, kernels, notify), self.ops, peers)
        return {_subject(self.label, target): candidates}

    def _candidates(
        self, harness: Harness, variant: Variant, prefix: str, earlier: Sequence[Candidate]
    ) -> list[Candidate]:
        """The variant's, but for those that an earlier one has by the same methods."""
        bundle = make_bundle(variant.plan, Options(prefix, variant.kernels, variant.ops))
        target = variant.plan.target
        seen = {(each.operation, each.implementation, each.method) for each in earlier}
        forced = {
            Workload(op, source.kernel.name, self._items(op, source)): source
            for op in variant.ops
            for source in bundle.kernels
            if (op, source.kernel.name, method_of(op, target, source)) not in seen
        }
        if not forced:
            return []
        routed = [
            Workload(op, None, n)
            for op in (() if earlier else variant.ops)
            for n in ([self._items(op, bundle.kernels[0])] if _on_blocks(op) else [1, BATCH])
        ]
        workloads = [*routed, *forced]
        candidates = bundle_candidates(harness, bundle, workloads)
        census = take_census(harness, bundle, prefix, list(forced), target)
        spare = census.context_bytes - max(source.memory_bytes for source in bundle.kernels)
        paths = {path.stem.removeprefix(f"{prefix}_"): path for path in candidates[0].objects}
        compiled = {s.kernel: KernelObject(paths[s.kernel.identifier]) for s in bundle.kernels}

        def described(candidate: Candidate, workload: Workload) -> Candidate:
            if not (source := forced.get(workload)):
                return replace(candidate, resources=Resources(context_bytes=census.context_bytes))
            op = candidate.operation
            reach = compiled[source.kernel].footprint(operation_of(target, op).routines)
            read = [t for t in source.tables if not reach or f"{prefix}_{t.name}" in reach.outside]
            resources = Resources(
                counts=census.counts[workload],
                code_bytes=reach.code_bytes if reach else None,
                table_bytes=sum(map(_table_bytes, {t.name: t for t in read}.values())),
                context_bytes=spare + source.memory_bytes,
            )
            return replace(candidate, method=method_of(op, target, source), resources=resources)

        return list(map(described, candidates, workloads))

    def _items(self, op: str, source: KernelSource) -> int:
        """One item on a one-lane kernel, and on the others enough to share an inversion."""
        lanes = source.kernel.lanes
        if _on_blocks(op) or (lanes > 1 and op.startswith("field_")):
            return field_items(self.given.target, lanes)
        return 1 if lanes == 1 else lanes * max(1, min(source.group, BATCH // lanes))


def operations_for(target: Target, wanted: Sequence[str]) -> list[str]:
    """Those of the wanted operations that the target has."""
    if not wanted:
        return usual_operations(target)
    usual = select_operations(target) * ("all" in wanted)
    return [x.name for x in family_of(target).operations if x.name.lower() in wanted or x in usual]


def fingerprint(target: Target) -> str:
    record = target_to_record(replace(target, name="", edwards=None))
    return digest(json.dumps(record, sort_keys=True))[:8]


def _subject(name: str, target: Target) -> Subject:
    alias = next(iter(target.aliases), "")
    return Subject(printable(name), printable(alias), fingerprint(target), target.security_bits)


def _on_blocks(op: str) -> bool:
    return op in ALL_OPERATIONS and ALL_OPERATIONS[op].on_blocks


def _table_bytes(table: Table) -> int:
    return len(table.values) * int("".join(filter(str.isdigit, table.type))) // 8
