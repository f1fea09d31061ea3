"""Cuts a user's formula into stages and parts, and gives its routine.

A stage ends where inversions are due, so that all of them share one across a group of blocks. A
part is a formula of its own, short enough for compile time to grow linearly. Between parts, values
lie in numbered slots.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from gentune.reference.field import Field
from gentune.reference.program import Program, Step
from gentune.tracing.formula import Formula
from gentune.tracing.programs import MASK_STEPS, as_function, run_steps

_LONGEST_PART, _LONGEST_MASK = 48, 8  # in steps


class Part(NamedTuple):
    formula: Formula
    slots: Sequence[int]  # of its outputs, and then of its inputs


class Stage(NamedTuple):
    inverses: Sequence[int]  # the slots that get what the stage before left to invert
    parts: Sequence[Part]
    denominators: Sequence[int]


class Staged(NamedTuple):
    inputs: Mapping[int, int]  # the slot of each that is read
    stages: Sequence[Stage]
    results: Sequence[int]
    slots: int


@lru_cache(maxsize=64)
def staged(program: Program, field: Field) -> Staged:
    program = _with_short_masks(program)
    steps = dict(enumerate(program.steps, len(program.inputs)))
    levels = _levels(steps)
    inverted = [[x for x in level if steps[x].op == "inverse"] for level in levels] + [[]]
    wanted = {*program.results, *(steps[x].operands[0] for each in inverted for x in each)}
    # A mask has no slot and a constant needs none, so each part makes those that it reads.
    remade = {x for x, step in steps.items() if step.op in MASK_STEPS or step.op == "constant"}
    remade -= wanted
    runs = [list(_runs(steps, level, remade)) for level in levels]

    # What each event reads, in order: a stage's parts, and then its denominators.
    reads: list[set[int]] = []
    for each, due in zip(runs, inverted[1:], strict=True):
        reads += [{x for step in run.values() for x in step.operands} - run.keys() for run in each]
        reads.append({steps[x].operands[0] for x in due})
    last = {x: time for time, each in enumerate([*reads, program.results]) for x in each}
    slots, time, stages = _Slots(last), 0, []
    inputs = {i: slots.new(i) for i in range(len(program.inputs)) if i in last or not i}
    for i, each in enumerate(runs):
        inverses, parts = [slots.new(x) for x in inverted[i]], []
        for run in each:
            given = sorted(reads[time])
            made = [x for x in run if x not in remade and last.get(x, 0) > time]
            # A part of constants alone still needs an element to make them like.
            places = [*map(slots.new, made), *(map(slots.of.__getitem__, given) if given else [0])]
            name = f"own_{program.name}_{time}"
            parts.append(Part(_part(name, run, given, made, field), places))
            slots.release(given, time)
            time += 1
        denominators = [slots.of[steps[x].operands[0]] for x in inverted[i + 1]]
        stages.append(Stage(inverses, parts, denominators))
        slots.release(sorted(reads[time]), time)
        time += 1
    return Staged(inputs, stages, [slots.of[x] for x in program.results], slots.count)


def _with_short_masks(program: Program) -> Program:
    """A mask that takes many steps goes through an element, which a slot can hold."""
    numbers, steps = list(range(len(program.inputs))), list[Step]()
    lengths: dict[int, int] = defaultdict(int)

    def add(op: str, *operands: int, detail: int | None = None) -> int:
        steps.append(Step(op, operands, detail))
        number = len(program.inputs) + len(steps) - 1
        lengths[number] = (op in MASK_STEPS) * (1 + sum(lengths[x] for x in operands))
        return number

    for op, operands, detail in program.steps:
        x = add(op, *(numbers[each] for each in operands), detail=detail)
        if lengths[x] > _LONGEST_MASK:
            x = add(
                "is_zero", add("select", x, add("constant", detail=0), add("constant", detail=1))
            )
        numbers.append(x)
    return replace(program, steps=tuple(steps), results=tuple(numbers[x] for x in program.results))


def _levels(steps: Mapping[int, Step]) -> list[list[int]]:
    """The steps, by the most inversions on a path to each."""
    depth: dict[int, int] = defaultdict(int)
    levels: list[list[int]] = [[]]
    for x, (op, operands, _) in steps.items():
        depth[x] = max(map(depth.__getitem__, operands), default=0) + (op == "inverse")
        levels += [[]] * (depth[x] == len(levels))
        levels[depth[x]].append(x)
    return levels


def _runs(
    steps: Mapping[int, Step], level: Sequence[int], remade: set[int]
) -> Iterator[dict[int, Step]]:
    own = [x for x in level if x not in remade and steps[x].op != "inverse"]
    for start in range(0, len(own), _LONGEST_PART):
        run = own[start : start + _LONGEST_PART]
        found, waiting = set(run), list(run)
        while waiting:
            needed = remade.intersection(steps[waiting.pop()].operands) - found
            found |= needed
            waiting += needed
        yield {x: steps[x] for x in sorted(found)}


def _part(
    name: str, steps: Mapping[int, Step], given: Sequence[int], made: Sequence[int], field: Field
) -> Formula:
    def body(arguments: list[Any]) -> tuple[Any, ...]:
        values = dict(zip(given or [-1], arguments, strict=True))
        run_steps(steps, values, field)
        return tuple(values[x] for x in made)

    return Formula(as_function(name, {f"a{i}": False for i in range(len(given) or 1)}, body))


class _Slots:
    """A slot is free again after the event that last reads its value."""

    def __init__(self, last: Mapping[int, int]) -> None:
        self.last, self.of, self.count, self._free = last, dict[int, int](), 0, list[int]()

    def new(self, value: int) -> int:
        self.of[value] = self._free.pop() if self._free else self.count
        self.count = max(self.count, self.of[value] + 1)
        return self.of[value]

    def release(self, values: Sequence[int], time: int) -> None:
        self._free += [self.of[x] for x in values if self.last[x] == time]
