"""Converts points between a binary Edwards curve and the Weierstrass curve that computes for it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gentune.api.items import Array, Batch, Form, Rows
from gentune.operations.orders import from_item, to_item
from gentune.reference.curve import Curve
from gentune.reference.edwards import Edwards

T = TypeVar("T")


@dataclass(frozen=True)
class EdwardsMethods:
    edwards: Edwards
    curve: Curve
    form: Form
    order: str

    def from_edwards(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The points for these coordinates, with zeros for (0, 0). It is not constant-time."""
        batch = Batch.of([self.form.read(x, "x"), self.form.read(y, "y")], "from_edwards")
        xs, ys = (_each(rows, lambda item: from_item(item, self.order)) for rows in batch.columns)
        data = bytearray()
        for i, pair in enumerate(zip(xs, ys, strict=True)):
            if not self.edwards.contains(*pair):
                raise ValueError(f"point {i} is not on the Edwards curve")
            data += self.curve.encode(self.edwards.to_weierstrass(*pair))
        return np.frombuffer(data, np.uint8).reshape(*batch.shape, self.curve.point_bytes)

    def to_edwards(self, points: ArrayLike) -> tuple[Array, Array]:
        """The coordinates x and y of these points. It is not constant-time."""
        rows, width = Rows(self.curve.point_bytes).read(points, "points"), self.form.width or 0
        data = bytearray()
        for i, item in enumerate(_each(rows, bytes)):
            try:
                pair = self.edwards.from_weierstrass(self.curve.decode(item))
            except ValueError as error:
                raise ValueError(f"point {i} is no point: {error}") from None
            if pair is None:
                raise ValueError(f"point {i} lies at infinity on the Edwards curve")
            data += b"".join(to_item(x, width, self.order) for x in pair)
        both = np.frombuffer(data, np.uint8).reshape(*rows.shape[:-1], 2, width)
        x, y = (self.form.written(both[..., i, :].copy()) for i in (0, 1))
        return x, y


def _each(rows: Array, read: Callable[[bytes], T]) -> list[T]:
    return [read(row.tobytes()) for row in rows.reshape(-1, rows.shape[-1])]
