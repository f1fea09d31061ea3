"""Elements with values, on which a formula runs as plain Python."""

from collections import Counter
from dataclasses import dataclass
from typing import cast

import numpy as np

from gentune.reference.field import Field
from gentune.reference.tower import Tower
from gentune.tracing.element import Mask


@dataclass(frozen=True)
class Known:
    """An element with a value, which counts what is done to it: M, S and constant products.

    In a tower, m and s count products and squares in the base field.
    """

    field: Field
    value: int
    counts: Counter[str]
    tower: Tower | None = None  # that this is a half of

    def __add__(self, other: "Known | int") -> "Known":
        return self.constant(self.value ^ (other if isinstance(other, int) else other.value))

    __sub__ = __xor__ = __add__

    def __mul__(self, other: "Known | int") -> "Known":
        if isinstance(other, int):
            self.counts["constant"] += other > 1
            return self.constant(self.field.mul(self.value, other))
        self.counts["m" if self.tower else "M"] += 1
        return self.constant(self.field.mul(self.value, other.value))

    def square(self, times: int = 1) -> "Known":
        self.counts["s" if self.tower else "S"] += times
        value = self.value
        for _ in range(times):
            value = self.field.square(value)
        return self.constant(value)

    def sqrt(self) -> "Known":
        return self.constant(self.field.sqrt(self.value))

    def half_trace(self) -> "Known":
        return self.constant(self.field.half_trace(self.value))

    def conjugate(self) -> "Known":
        c0, c1 = self.halves()
        return (c0 + c1).join(c1)

    def halves(self) -> tuple["Known", "Known"]:
        assert isinstance(self.field, Tower)
        c0, c1 = self.field.halves(self.value)
        first = Known(self.field.base, c0, self.counts, self.field)
        return first, first.constant(c1)

    def join(self, c1: "Known") -> "Known":
        assert self.tower
        return Known(self.tower, self.tower.join(self.value, c1.value), self.counts)

    def constant(self, value: int) -> "Known":
        return Known(self.field, value, self.counts, self.tower)

    def is_zero(self) -> Mask:
        return _mask(self.value == 0)

    def parity(self, bits: int) -> Mask:
        return _mask((self.value & bits).bit_count() % 2)


def _mask(bit: int) -> Mask:
    return cast(Mask, np.bool_(bit))  # unlike a bool, it has a logical ~
