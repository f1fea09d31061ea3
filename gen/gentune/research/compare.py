"""Measures a target's operations on each kernel and by each method, beside its peers."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from gentune.backends.backend import Table
from gentune.backends.kernels import Kernel
from gentune.bench.entrant import Entrant
from gentune.bench.peers import BATCH, field_items, peer_entrants, usual_operations
from gentune.bench.prime_curves import ORDER_BITS, prime_curve_entrants
from gentune.emit.bundle import Bundle, Options, make_bundle
from gentune.emit.kernel import KernelSource
from gentune.emit.operations import OPERATIONS, select_operations
from gentune.emit.scheme import schemes
from gentune.inputs.record import target_to_record
from gentune.plans.methods import ROLES, Method
from gentune.plans.plan import Plan
from gentune.plans.shipped import complete_plan
from gentune.reference.target import Target
from gentune.research.counting import take_census
from gentune.research.jobs import Job, Selection, Site
from gentune.research.results import DEFAULT, Comparison, Figure, printable
from gentune.toolchain.compiler import run
from gentune.toolchain.machine import Machine
from gentune.toolchain.race import Case, Track, digest
from gentune.toolchain.workloads import Workload, workload_cases
from gentune.tune.methods import method_candidates

Results = tuple[Comparison, ...]
_UNTIMED = 1.0


@dataclass(frozen=True)
class Settings:
    selection: Selection
    ops: tuple[str, ...]  # none for the usual ones
    every_width: bool
    seconds: float


@dataclass(frozen=True)
class Subject:
    """What a `Comparison` says of its target."""

    name: str
    alias: str
    fingerprint: str
    security_bits: int | None


class Heat(Job[Results]):
    """A race that is being built, and then is ready to run."""

    def __init__(self, label: str, track: Track, seconds: float, command: str) -> None:
        self.label, self.track, self.seconds, self.command = label, track, seconds, command
        self.entries: dict[Subject, dict[Case, Figure]] = {}
        self.objects: list[Path] = []
        self.libraries: list[str] = []
        self.notes: list[str] = []

    def enter_peer(self, subject: Subject, name: str, peer: Entrant, ops: Sequence[str]) -> None:
        self.objects += peer.objects
        self.libraries += peer.libraries
        for op in (op for op in ops if op in peer.cases):
            figure = Figure(op, name, True, "", peer.items, _UNTIMED, _UNTIMED)
            self.entries.setdefault(subject, {})[peer.cases[op]] = figure

    def run(self, site: Site) -> Results:
        for note in self.notes:
            site.notify(note)
        cases = [case for figures in self.entries.values() for case in figures]
        race = self.track.race(self.objects, cases, self.seconds, self.libraries) if cases else []
        timings = dict(zip(cases, race, strict=True))

        def timed(case: Case, figure: Figure) -> Figure:
            cycles, median = (round(each, 4) for each in timings[case].per(figure.n))
            return replace(figure, cycles=cycles, median=median)

        return tuple(
            Comparison(
                site.origin(self.command),
                *(subject.name, subject.alias, subject.fingerprint, subject.security_bits),
                tuple(timed(*entry) for entry in figures.items()),
            )
            for subject, figures in self.entries.items()
        )


class ComparePrimeCurves(Job[Results]):
    label, effort = "P-256 and X25519", 1

    def __init__(self, ops: Sequence[str], seconds: float, command: str) -> None:
        self.ops, self.seconds, self.command = ops, seconds, command
        self.key = repr((self.label, ops, seconds))

    def prepared(self, machine: Machine, folder: Path) -> Heat:
        heat = Heat(self.label, Track(machine, folder), self.seconds, self.command)
        for name, peer in prime_curve_entrants(heat.track, heat.notes.append).items():
            subject = Subject(name, "", name, ORDER_BITS[name] // 2)
            heat.enter_peer(subject, "OpenSSL", peer, self.ops)
        return heat


class CompareTarget(Job[Results]):
    def __init__(self, name: str, given: Plan, settings: Settings, command: str) -> None:
        self.label, self.given, self.settings, self.command = name, given, settings, command
        self.key = repr((name, given.to_json(), settings))
        self.effort = given.target.field.degree
        self.ops = operations_for(given.target, settings.ops)

    def prepared(self, machine: Machine, folder: Path) -> Heat:
        target = self.given.target
        kernels = self.settings.selection.kernels(target, machine)
        plan = complete_plan(self.given, kernels)
        heat = Heat(self.label, Track(machine, folder), self.settings.seconds, self.command)
        subject = _subject(self.label, target)
        figures = heat.entries[subject] = {}
        for number, (variant, entered) in enumerate(self._variants(plan, kernels)):
            bundle = make_bundle(variant, Options(f"variant{number}", entered, self.ops))
            figures |= self._enter(heat, bundle, number, list(figures.values()))
        # NTL takes longer to compile than a curve does, and is no rival to one.
        peers = peer_entrants(heat.track, target, heat.notes.append, not subject.security_bits)
        for name, peer in peers.items():
            heat.enter_peer(subject, name, peer, self.ops)
        return heat

    def _variants(self, plan: Plan, kernels: list[Kernel]) -> Iterator[tuple[Plan, list[Kernel]]]:
        """The plan, and then each kernel's next methods, as long as any kernel has one left."""
        yield plan, kernels
        roles = [r for r in ROLES if any(r in OPERATIONS[op].routines for op in self.ops)]
        if not (plan.target.curve and roles):
            return
        turns = {kernel: self._other_methods(plan, kernel, roles) for kernel in kernels}
        share = plan.table_bytes // _tables(plan, kernels)
        for turn in zip_longest(*turns.values()):
            methods = {kernel: each for kernel, each in zip(kernels, turn, strict=True) if each}
            entries = {k.name: replace(plan.kernels[k.name], methods=methods[k]) for k in methods}
            variant = Plan(plan.target, entries)
            tables = _tables(variant, list(methods))
            yield replace(variant, table_bytes=share * tables), list(methods)

    def _other_methods(
        self, plan: Plan, kernel: Kernel, roles: Sequence[str]
    ) -> list[dict[str, Method]]:
        """A role that runs out of methods goes back to the plan's own."""
        columns = {}
        for role in roles:
            kinds: dict[object, Method] = {}
            for method in method_candidates(plan, kernel, role):
                kinds.setdefault(method if self.settings.every_width else method.name, method)
            columns[role] = list(kinds.values())
        return [
            {role: column[i if i < len(column) else 0] for role, column in columns.items()}
            for i in range(1, max(map(len, columns.values())))
        ]

    def _enter(
        self, heat: Heat, bundle: Bundle, number: int, earlier: Sequence[Figure]
    ) -> dict[Case, Figure]:
        """The bundle's cases, but for those that an earlier bundle has by the same methods."""
        seen = {(f.operation, f.implementation, f.method) for f in earlier}
        forced = {
            Workload(op, source.kernel.name, self._items(op, source)): source
            for op in self.ops
            for source in bundle.kernels
            if (op, source.kernel.name, _method(op, source)) not in seen
        }
        if not forced:
            return {}
        routed = [
            Workload(op, None, n)
            for op in self.ops * (number == 0)
            for n in ([self._items(op, bundle.kernels[0])] if _on_blocks(op) else [1, BATCH])
        ]
        prefix, workloads = f"variant{number}", [*routed, *forced]
        objects, cases = workload_cases(heat.track, bundle, workloads)
        heat.objects += objects
        census = take_census(heat.track, bundle, prefix, list(forced))
        code = _code_bytes(objects)
        spare = census.context_bytes - max(source.memory_bytes for source in bundle.kernels)

        def figure(workload: Workload) -> Figure:
            op, kernel, n = workload
            sources = [forced[workload]] if kernel else bundle.kernels
            sizes = [code.get(f"{prefix}_{each.kernel.identifier}") for each in sources]
            tables = {table.name: table for each in sources for table in each.tables}
            return Figure(
                *(op, kernel or DEFAULT, False, _method(op, sources[0]) if kernel else "", n),
                *(_UNTIMED, _UNTIMED, census.counts.get(workload)),
                code_bytes=sum(filter(None, sizes)) or None,
                table_bytes=sum(map(_table_bytes, tables.values())),
                context_bytes=spare + max(each.memory_bytes for each in sources),
            )

        return dict(zip(cases, map(figure, workloads), strict=True))

    def _items(self, op: str, source: KernelSource) -> int:
        """One item on a one-lane kernel, and on the others enough to share an inversion."""
        lanes = source.kernel.lanes
        if _on_blocks(op) or (lanes > 1 and op.startswith("field_")):
            return field_items(self.given.target, lanes)
        return 1 if lanes == 1 else lanes * max(1, min(source.group, BATCH // lanes))


def operations_for(target: Target, wanted: Sequence[str]) -> list[str]:
    """Those of the wanted operations that the target has, and that have known answers."""
    if not wanted:
        return usual_operations(target)
    offered = [op.name for op in select_operations(target) if op.inputs]
    return [name for name in offered if name in wanted or "all" in wanted]


def fingerprint(target: Target) -> str:
    record = target_to_record(replace(target, name=""))
    return digest(json.dumps(record, sort_keys=True))[:8]


def _subject(name: str, target: Target) -> Subject:
    bits = target.curve.order.bit_length() // 2 if target.curve else None
    alias = next(iter(target.aliases), "")
    return Subject(printable(name), printable(alias), fingerprint(target), bits)


def _on_blocks(op: str) -> bool:
    return OPERATIONS[op].on_blocks


def _method(op: str, source: KernelSource) -> str:
    """As the kernel was written, so a comb that found no room shows as the ladder."""
    methods = dict(
        zip(ROLES, (source.scheme.comb or "ladder", source.scheme.variable), strict=True)
    )
    used = (str(methods[role]) for role in ROLES if role in OPERATIONS[op].routines)
    return "+".join(name.partition("_")[0] for name in used)


def _tables(plan: Plan, kernels: Sequence[Kernel]) -> int:
    return len({(k.backend, s.comb) for k, s in schemes(plan, kernels).items() if s.comb}) or 1


def _table_bytes(table: Table) -> int:
    return len(table.values) * int("".join(filter(str.isdigit, table.type))) // 8


def _code_bytes(objects: Sequence[Path]) -> Mapping[str, int]:
    """By each object's stem; empty without binutils' or LLVM's `size`."""
    for tool in filter(shutil.which, ("size", "llvm-size")):
        done = run([tool, *map(str, objects)])
        sizes = [line.split()[0] for line in done.stdout.splitlines()[1:] if line.strip()]
        if done.returncode == 0 and len(sizes) == len(objects) and all(map(str.isdigit, sizes)):
            return {path.stem: int(size) for path, size in zip(objects, sizes, strict=True)}
    return {}
