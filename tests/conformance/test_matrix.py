"""Every public function on every kernel, against its reference. The cases come from the records.

Each call also checks what support.calls does: verdicts, zeroed rejections, bounds and inputs. Each
context checks that it runs the kernel that it names.
"""

from itertools import cycle, islice, product

import pytest

from gentune.families.registry import ALL_OPERATIONS
from gentune.operations.answers import known_answers
from gentune.operations.record import noise
from support.calls import Source, assert_answers, assert_matches_reference, call
from support.constant_time import RESIDUE
from support.library import Context
from support.matrix import ON_MAIN_KERNELS, TARGETS, library, main_contexts, operations

pytestmark = pytest.mark.xdist_group("matrix")
BATCH = 512  # the most that NAME_BATCH_ITEMS ever is
CELLS = [(family, op) for family in TARGETS for op in operations(family) if not op.is_bulk]


def cells(wanted=lambda family, op: True):
    chosen = [pytest.param(*x, id=f"{x[0]}-{x[1].name}") for x in CELLS if wanted(*x)]
    assert chosen
    return pytest.mark.parametrize(("family", "op"), chosen)


def once(wanted):
    """For what no kernel has a part in: each record on the first target that has it."""
    first = {op: family for family, op in reversed(CELLS)}
    return cells(lambda family, op: first[op] == family and wanted(op))


def repeated(family, op, n):
    """Good and bad items in turn."""
    return list(islice(cycle(known_answers(TARGETS[family], op)), n))


def check_counts(context, family, op, counts):
    for n in counts:
        assert_answers(context, op.name, repeated(family, op, n))
        assert not (op.needs_curve and context.scratch()), (context.kernel, n)


def check_kernels(built, family, op):
    """No item, one, and enough for each sample to follow a whole block."""
    for context in built.contexts():
        more = context.lanes + len(known_answers(TARGETS[family], op))
        check_counts(context, family, op, (0, 1, more))


def test_the_targets_have_every_function():
    """fields/test_rows.py has those on long rows."""
    assert {op for _, op in CELLS} >= {op for op in ALL_OPERATIONS.values() if not op.is_bulk}


@cells()
def test_every_kernel(family, op):
    check_kernels(library(family), family, op)
    accepted = {answer.is_accepted for answer in known_answers(TARGETS[family], op)}
    assert accepted == ({True, False} if op.has_ok else {True})


@pytest.mark.full
@cells(lambda family, _: family in ON_MAIN_KERNELS)
def test_the_other_kernels(family, op):
    check_kernels(library(family, every_kernel=True), family, op)


@once(lambda op: op.section.folder != "genus2")
def test_long_calls(family, op):
    """Across batches, and as a default context splits them between kernels."""
    for context in main_contexts(family):
        check_counts(context, family, op, [BATCH + 3])
    counts = 2, 3, 63, 255, 257, BATCH - 1, BATCH, BATCH + 1, 2 * BATCH + 261, 1
    check_counts(Context(library(family)), family, op, counts)


@once(lambda op: len({kind.in_blocks for kind in op.arrays.values()}) == 1 and not op.needs_curve)
def test_an_output_may_be_an_input(family, op):
    for context in library(family).contexts():
        for name in op.inputs:
            assert_answers(context, op.name, repeated(family, op, BATCH + 77), over=name)


@once(lambda op: not all(kind.c_bytes for kind in op.inputs.values()))
def test_inputs_of_any_width(family, op):
    """Empty ones are at NULL. The count passes a batch, so that the width is the stride too."""
    contexts = [Context(library(family))]
    good = known_answers(TARGETS[family], op)[0].inputs
    for k, kind in enumerate(op.inputs.values()):
        labels = {kind.label: "sha256"} if kind.label else {}
        for width in () if kind.c_bytes else (0, 1, 65, *kind.other_widths):
            rows = [(*good[:k], noise(i, width), *good[k + 1 :]) for i in range(3)]
            count = BATCH + 2 if width < 2 else 3
            assert_matches_reference(contexts, op.name, [*islice(cycle(rows), count)], **labels)


@once(lambda op: op.random)
def test_a_failing_source_leaves_only_zeros(family, op):
    context, width = Context(library(family)), op.random.bytes_on(TARGETS[family])
    for n, served in ((1, 0), (BATCH + 5, 0), (2 * BATCH + 5, 2 * BATCH), (BATCH + 5, BATCH + 4)):
        rows = [answer.inputs for answer in repeated(family, op, n)]
        for source in (None, *(Source(noise(0, served * width), x) for x in (0, -1, 2))):
            results = set(call(context, op.name, rows, source))
            assert [(any(output), ok) for output, ok in results] == [(False, False)]
            assert not context.scratch()
            if source:
                assert not source.left and (len(source.states) > 1) == (served > 0)


@pytest.mark.parametrize("family", TARGETS)
def test_no_call_leaves_a_trace_of_its_inputs(family):
    built = library(family)
    rows = [line.split() for line in built.output_of(RESIDUE).splitlines()]
    names = [op.name for op in operations(family) if not op.on_blocks]
    assert {tuple(row[:2]) for row in rows} == set(product(built.kernels, names))
    assert [row for row in rows if row[3:] != ["0", "0"] and "verify_vartime" not in row[1]] == []
