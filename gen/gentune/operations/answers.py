"""Known answers for a bundle's self-test, from the reference arithmetic."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from gentune.operations.orders import BIG, item_bytes, to_item
from gentune.operations.record import Operation
from gentune.reference.functions import is_accepted
from gentune.reference.target import Target


class Answer(NamedTuple):
    inputs: tuple[bytes, ...]
    output: bytes  # that of each output array, back to back
    is_accepted: bool

    @property
    def data(self) -> bytes:
        return b"".join(self.inputs) + self.output + bytes([self.is_accepted])


def answers_to(
    target: Target, op: Operation, columns: Sequence[Sequence[bytes]], **labels: str
) -> list[Answer]:
    """`columns` hold the items of each input, and then the random bytes."""
    zeros = bytes(sum(kind.bytes_on(target) * op.height(kind) for kind in op.results.values()))
    outputs = op.shape.results(partial(op.answer, target, **labels), columns)
    rows = zip(zip(*columns, strict=True), outputs, strict=True)
    return [Answer(row, output or zeros, is_accepted(output)) for row, output in rows]


@lru_cache(maxsize=128)
def known_answers(target: Target, op: Operation, order: str = BIG) -> list[Answer]:
    answers = answers_to(target, op, [kind.samples(target) for kind in op.sampled.values()])
    if order == BIG:
        return answers
    given, wanted = target.field.byte_length, item_bytes(target.field, order)

    def ordered(items: bytes) -> bytes:  # only fields have other orders
        numbers = (int.from_bytes(items[i : i + given]) for i in range(0, len(items), given))
        return b"".join(to_item(number, wanted, order) for number in numbers)

    return [Answer(tuple(map(ordered, x.inputs)), ordered(x.output), True) for x in answers]
