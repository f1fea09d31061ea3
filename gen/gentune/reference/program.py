"""A user's formula as data, which is how a target and its plan hold it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Step(NamedTuple):
    op: str
    operands: tuple[int, ...] = ()  # the inputs are numbered first, and then the steps
    detail: int | None = None  # a constant, or a count of squarings


@dataclass(frozen=True)
class Program:
    name: str
    summary: str
    inputs: tuple[str, ...]
    steps: tuple[Step, ...]
    results: tuple[int, ...]
    is_variant: bool = False  # of the built-in formula of its name, and so no public function

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Targets key many caches. It leaves out strings, whose hashes change with the process."""
        return hash((tuple(step.operands for step in self.steps), self.results))
