"""The methods on rows and matrices of field elements, whose shapes follow numpy's.

Within this module an array has one more axis than its user sees: the bytes of an item.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gentune.api.items import Array, Batch, Form, Integers
from gentune.api.native import Native


@dataclass(frozen=True)
class RowMethods:
    """Each is named after the C function that it calls."""

    native: Native
    form: Form

    def scale(self, x: ArrayLike, c: ArrayLike, *, out: Array | None = None) -> Array:
        """c * x, for one element c."""
        batch = Batch.of([self.form.read(x, "x")], "scale")
        factor, rows = self._one(c), batch.output(self.form, out)
        self.native.call("field_scale", [rows, *batch.columns, factor, batch.count])
        return self.form.written(rows) if out is None else out

    def axpy(self, y: ArrayLike, x: ArrayLike, c: ArrayLike, *, out: Array | None = None) -> Array:
        """y + c * x, for one element c. With out=y, it copies nothing."""
        batch = Batch.of([self.form.read(y, "y"), self.form.read(x, "x")], "axpy")
        factor, rows = self._one(c), batch.output(self.form, out)
        start, added = batch.columns
        if rows.ctypes.data != start.ctypes.data:
            added = added.copy() if rows.ctypes.data == added.ctypes.data else added
            rows[...] = start
        self.native.call("field_axpy", [rows, added, factor, batch.count])
        return self.form.written(rows) if out is None else out

    def dot(self, a: ArrayLike, b: ArrayLike) -> Array:
        """As numpy.dot: sums of products along the last axis of a and the last but one of b."""
        left, right = self.form.read(a, "a"), self.form.read(b, "b")
        if min(left.ndim, right.ndim) == 1:
            c, x = (left, right) if left.ndim == 1 else (right, left)
            return self.scale(self.form.written(x), self.form.written(c))
        right = np.moveaxis(right, max(0, right.ndim - 3), 0)
        _check_inner("dot", left.shape[-2], len(right))
        rows, columns, width = left.shape[:-2], right.shape[1:-1], left.shape[-1]
        left = left.reshape(math.prod(rows), len(right), width)
        right = right.reshape(len(right), math.prod(columns), width)
        product = np.empty((len(left), math.prod(columns), width), np.uint8)
        self._multiply(product, left, right)
        return self.form.written(product.reshape(*rows, *columns, width))

    def horner(self, state: ArrayLike, h: ArrayLike, x: ArrayLike) -> Array:
        """The state after `state = (state + x[i]) * h` along the last axis of x."""
        rows = self._with_axes(x, "x", 1)
        given = self.form.read(state, "state"), self.form.read(h, "h")
        shape = _stack_shape("horner", *(each.shape[:-1] for each in given), rows.shape[:-2])
        states, factors = (np.array(_stacked(each, shape, 1), order="C") for each in given)
        rows = _stacked(rows, shape, 2)
        for i in np.ndindex(shape):
            row = np.ascontiguousarray(rows[i])
            self.native.call("field_horner", [states[i], factors[i], row, len(row)])
        return self.form.written(states)

    def matmul(self, matrix: ArrayLike, rows: ArrayLike) -> Array:
        """As numpy.matmul. Where elements are uint8, `rows` may be a list of `bytes`."""
        left = self._with_axes(matrix, "matrix", 1)
        if left.ndim == 3 and (shards := self._shards(rows)):
            _check_inner("matmul", left.shape[1], len(shards))
            product = np.empty((len(left), *shards[0].shape), np.uint8)
            self._by_pointers(product, left, [shard.ctypes.data for shard in shards])
            return self.form.written(product)
        right = np.stack(each) if (each := self._shards(rows)) else self._with_axes(rows, "rows", 1)
        a, b = left[None] if left.ndim == 2 else left, right[:, None] if right.ndim == 2 else right
        _check_inner("matmul", a.shape[-2], b.shape[-3])
        shape = _stack_shape("matmul", a.shape[:-3], b.shape[:-3])
        product = np.empty((*shape, a.shape[-3], *b.shape[-2:]), np.uint8)
        a, b = _stacked(a, shape, 3), _stacked(b, shape, 3)
        for i in np.ndindex(shape):
            self._multiply(product[i], a[i], b[i])
        added = (-3,) * (left.ndim == 2) + (-2,) * (right.ndim == 2)
        return self.form.written(product.squeeze(added))

    def solve(self, a: ArrayLike, b: ArrayLike) -> Array:
        """As numpy.linalg.solve: the x with a @ x = b. Raises LinAlgError if a is singular."""
        left = self._with_axes(a, "a", 2)
        right = np.stack(each) if (each := self._shards(b)) else self._with_axes(b, "b", 1)
        if left.shape[-3] != left.shape[-2]:
            raise np.linalg.LinAlgError(f"a must be square, not in the shape {left.shape[:-1]}")
        sides = right[:, None] if right.ndim == 2 else right
        _check_inner("solve", left.shape[-2], sides.shape[-3])
        shape = _stack_shape("solve", left.shape[:-3], sides.shape[:-3])
        spent, solved = (np.array(_stacked(x, shape, 3), order="C") for x in (left, sides))
        calls = ([spent[i], solved[i], *sides.shape[-3:-1]] for i in np.ndindex(shape))
        verdicts = [self.native.call("field_solve", arguments) for arguments in calls]
        if not all(verdicts):
            raise np.linalg.LinAlgError("a is singular")
        return self.form.written(solved[..., 0, :] if right.ndim == 2 else solved)

    def _one(self, c: ArrayLike) -> Array:
        """A copy, since it may lie within the output."""
        item = self.form.read(c, "c")
        if item.size != item.shape[-1]:
            raise ValueError(f"c must be one element, not {item.shape[:-1]}; `mul` broadcasts")
        return item.copy()

    def _with_axes(self, value: ArrayLike, name: str, least: int) -> Array:
        array = self.form.read(value, name)
        if array.ndim <= least:
            kind = "a matrix" if least == 2 else "a row"
            raise ValueError(f"{name} must be at least {kind}, not in the shape {array.shape[:-1]}")
        return array

    def _shards(self, rows: Any) -> list[Array]:
        """The rows of a list, each where it lies. None of anything else."""
        if not (isinstance(self.form, Integers) and isinstance(rows, list | tuple)):
            return []
        if not all(isinstance(x, bytes | bytearray) or getattr(x, "ndim", 0) == 1 for x in rows):
            return []
        shards = [np.ascontiguousarray(self.form.read(row, "a row")) for row in rows]
        if len({len(shard) for shard in shards}) > 1:
            raise ValueError("the rows have different lengths")
        return shards

    def _multiply(self, product: Array, a: Array, b: Array) -> None:
        b = np.ascontiguousarray(b)
        if product.shape[1] != 1:
            self._by_pointers(product, a, _row_addresses(b))
            return
        for entry, row in zip(product, np.ascontiguousarray(a), strict=True):
            self.native.call("field_dot", [entry, row, b, len(b)])

    def _by_pointers(self, product: Array, matrix: Array, addresses: Sequence[int]) -> None:
        out, given = (np.array(x, np.uintp) for x in (_row_addresses(product), addresses))
        counts = len(out), len(given), product.shape[1]
        self.native.call("field_matmul", [out, np.ascontiguousarray(matrix), given, *counts])


def _row_addresses(matrix: Array) -> list[int]:
    start, step = matrix.ctypes.data, math.prod(matrix.shape[1:])
    return [start + i * step for i in range(len(matrix))]


def _check_inner(name: str, left: int, right: int) -> None:
    if left != right:
        raise ValueError(f"{name} cannot pair {left} elements of a row with {right} of a column")


def _stack_shape(name: str, *shapes: tuple[int, ...]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        listed = " and ".join(map(str, shapes))
        raise ValueError(f"{name} cannot broadcast stacks in the shapes {listed}") from None


def _stacked(array: Array, shape: tuple[int, ...], own_axes: int) -> Array:
    return np.broadcast_to(array, (*shape, *array.shape[-own_axes:])) if shape else array
