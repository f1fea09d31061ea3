"""Timing cases that call a bundle's public functions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gentune.codegen.bundle import Bundle
from gentune.codegen.render import render
from gentune.toolchain.race import Case, Harness, digest
from gentune.toolchain.temporary import put_files


class Workload(NamedTuple):
    operation: str
    kernel: str | None  # None is the default context
    n: int


def build_bundles(harness: Harness, bundles: Iterable[Bundle], uses_cache: bool = True) -> None:
    """All side by side. Each source's object lies beside it."""
    fresh = {home: x for x in bundles if not (home := harness.folder / _folder(x)).exists()}
    sources = [path for home, x in fresh.items() for path in _sources(put_files(home, x.files))]
    compiler = harness.machine.compiler
    (compiler if uses_cache else replace(compiler, uses_cache=False)).compile(sources)


def _folder(bundle: Bundle) -> str:
    return "b" + digest(*bundle.files.values())


def _sources(home: Path) -> list[Path]:
    return sorted(home.glob("*.c"))


def bundle_objects(harness: Harness, bundle: Bundle) -> tuple[str, list[Path]]:
    """With the name of their folder."""
    build_bundles(harness, [bundle])
    folder = _folder(bundle)
    return folder, [source.with_suffix(".o") for source in _sources(harness.folder / folder)]


def workload_cases(
    harness: Harness, bundle: Bundle, workloads: Sequence[Workload]
) -> tuple[list[Path], list[Case]]:
    """The objects and cases that time the workloads. Each checks its answers first."""
    folder, objects = bundle_objects(harness, bundle)
    unit = "w" + digest(folder, repr(workloads))
    source = render("harness/timing/workloads.c.j2", folder=folder, unit=unit, workloads=workloads)
    labels = (f"{w.operation} on {w.kernel or 'the default kernel'}" for w in workloads)
    return objects + harness.compile([source]), [Case(unit, i, x) for i, x in enumerate(labels)]
