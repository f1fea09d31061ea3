"""A compiled bundle as an object whose methods take and return numpy arrays."""

import logging
import operator
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gentune.api.build import shared_library
from gentune.api.items import Array, Batch, Integers, Rows
from gentune.api.methods import methods_of
from gentune.api.native import Native
from gentune.cli.options import load_target_or_plan
from gentune.emit import orders
from gentune.emit.operations import Operation, select_operations
from gentune.errors import InputError
from gentune.plans.plan import Plan
from gentune.plans.shipped import borrowed
from gentune.reference.target import Target, field_name


def load(
    target: str | os.PathLike[str],
    *,
    order: str | None = None,
    ops: Sequence[str] = (),
    kernel: str | None = None,
    cc: str | None = None,
) -> "Library":
    """The compiled functions of a TARGET or a plan. The first use builds them into the cache.

    order:  of field elements: "big", "little" or "ghash" for rows of bytes, or "uint".
            The default is "uint" up to m = 64, and "big" above.
    ops:    build only these, by their C names, such as ["field_mul", "ecdh"].
    kernel: build only this one, such as "clmul-avx2".
    cc:     the C compiler, as with --cc.
    """
    plan = load_target_or_plan(os.fspath(target), logging.getLogger("gentune").info)
    names = ops.split(",") if isinstance(ops, str) else ops
    return Library(Request(plan, order, tuple(names), kernel, cc))


@dataclass(frozen=True)
class Request:
    plan: Plan
    order: str | None
    ops: tuple[str, ...]
    kernel: str | None
    cc: str | None


class Library:
    """A method for each C function but those on blocks; `mul` is short for `field_mul`.

    Arguments broadcast. A function that can reject items returns `(output, ok)`, or `ok` alone if
    it has no other output. Threads may share a library, and it can be pickled.
    """

    def __init__(self, request: Request) -> None:
        self._request, self.target = request, request.plan.target
        field = self.target.field
        self.order = request.order or ("uint" if orders.fits_uint(field) else orders.BIG)
        orders.check_order(field, self.order)
        self._width = orders.item_bytes(field, self.order)
        form = Integers(self._width) if self.order == "uint" else Rows(self._width)
        has_field = not all(op.needs_curve for op in select_operations(self.target))
        self._form = form if has_field else None

        # Curves are always big-endian, so a field in another order is a bundle of its own.
        bundles: dict[str, list[Operation]] = {}
        for op in select_operations(self.target, request.ops):
            if not op.on_blocks:
                bundles.setdefault(orders.BIG if op.needs_curve else self.order, []).append(op)
        if not bundles:
            raise InputError("Python has no functions on blocks.", "Name others, as field_mul.")
        for order, ops in bundles.items():
            plan = request.plan if order == orders.BIG else _field_plan(request.plan)
            names = [op.name for op in ops]
            native = Native(shared_library(plan, names, order, request.kernel, request.cc))
            for op in ops:
                vars(self).update(methods_of(op, self.target, native, form))
        self.kernels = native.kernels

    @property
    def _elements(self) -> Integers | Rows:
        if self._form is None:
            raise TypeError(f"{self.target.name} has no functions on field elements")
        return self._form

    def add(self, a: ArrayLike, b: ArrayLike) -> Array:
        """The sum of field elements: their XOR, which is reduced if they are."""
        columns = [self._elements.read(x, f"argument {i} of add") for i, x in ((1, a), (2, b))]
        return self._elements.written(np.bitwise_xor(*Batch.of(columns, "add").columns))

    def from_ints(self, values: Iterable[int]) -> Array:
        """Field elements from integers, whose bit i is the coefficient of z^i."""
        try:
            items = [orders.to_item(operator.index(x), self._width, self.order) for x in values]
        except OverflowError:
            raise ValueError(f"elements lie in [0, 2^{8 * self._width})") from None
        rows = np.frombuffer(bytearray().join(items), np.uint8).reshape(-1, self._width)
        return self._elements.written(rows)

    def to_ints(self, elements: ArrayLike) -> list[int]:
        """Field elements as a flat list of integers."""
        rows = self._elements.read(elements, "elements").reshape(-1, self._width)
        return [orders.from_item(row.tobytes(), self.order) for row in rows]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """Reached only when there is no such method. It also tells type checkers of the others."""
        known = ", ".join(key for key, value in vars(self).items() if callable(value))
        raise AttributeError(f"this library has no {name!r}; it has {known}")

    def __repr__(self) -> str:
        return f"<gentune library for {self.target.name}, order {self.order}>"

    def __reduce__(self) -> tuple[type["Library"], tuple[Request]]:
        return Library, (self._request,)


def _field_plan(plan: Plan) -> Plan:
    target = Target(field_name(plan.target.field), plan.target.field)
    return Plan(target, {name: borrowed(entry, target) for name, entry in plan.kernels.items()})
