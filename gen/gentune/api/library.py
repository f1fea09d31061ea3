"""A compiled bundle as an object whose methods take and return numpy arrays."""

import inspect
import logging
import operator
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from types import MethodType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gentune.api import values
from gentune.api.build import shared_library
from gentune.api.edwards import EdwardsMethods
from gentune.api.items import Array, Batch, Integers, Rows
from gentune.api.keys import Keys
from gentune.api.methods import Method, Product
from gentune.api.native import Native
from gentune.api.plans import load_target_or_plan, with_formulas
from gentune.api.rows import RowMethods
from gentune.errors import InputError
from gentune.families.registry import ALL_OPERATIONS, select_operations, without_all
from gentune.formats.formulas import Function
from gentune.formats.shipped import borrowed
from gentune.operations import orders
from gentune.operations.record import Operation
from gentune.plan import Plan
from gentune.reference.target import Target, field_name

_LINEAR = frozenset(("field_dot", "field_matmul"))  # as in numpy, each takes the other's shapes


def load(
    target: str | os.PathLike[str],
    *,
    order: str | None = None,
    ops: Sequence[str] = (),
    kernel: str | None = None,
    cc: str | None = None,
    formulas: Sequence[Function | str | os.PathLike[str]] | Function = (),
) -> "Library":
    """The compiled functions of a TARGET or a plan. The first use builds them into the cache.

    order:  of field elements: "big", "little" or "ghash" for rows of bytes, or "uint".
            The default is a plan's own --order, else "uint" up to m = 64 and "big" above.
    ops:    build only these, by their C names, such as ["field_mul", "ecdh"].
    kernel: build only this one, such as "clmul-avx2".
    cc:     the C compiler, as with --cc.
    formulas: functions under @gentune.formula, or their files. Each becomes a method.
    """
    plan = load_target_or_plan(os.fspath(target), logging.getLogger("gentune").info)
    names = values.names(ops) if ops else ()
    names = without_all(plan.target, names)
    own = with_formulas(replace(plan, ops=names), values.formulas(formulas))
    return Library(Request(replace(own, ops=plan.ops), order, own.ops, kernel, cc))


@dataclass(frozen=True)
class Request:
    plan: Plan
    order: str | None
    ops: tuple[str, ...]
    kernel: str | None
    cc: str | None


class Library(Keys):
    """A method for each C function but those on blocks; `mul` is short for `field_mul`.

    Arguments broadcast. A function that can reject items returns `(output, ok)`, or `ok` alone if
    it has no other output. Threads may share a library, and it can be pickled.
    """

    def __init__(self, request: Request) -> None:
        self._request, self.target = request, request.plan.target
        plan, field = request.plan, self.target.field
        usual = "uint" if orders.fits_uint(field) else orders.BIG
        self.order = request.order or (usual if plan.order == orders.BIG else plan.order)
        orders.check_order(Target(self.target.name, field), self.order)
        self._width = orders.item_bytes(field, self.order)
        form = Integers(self._width) if self.order == "uint" else Rows(self._width, self.order)
        has_field = not all(op.needs_curve for op in select_operations(self.target))
        self._form = form if has_field else None

        # Curves are always big-endian, so a field in another order is a bundle of its own.
        bundles: dict[str, list[Operation]] = {}
        wanted = request.ops
        if _LINEAR.intersection(wanted):
            wanted += (*_LINEAR, "field_scale")
        for op in select_operations(self.target, wanted):
            if not op.on_blocks:
                bundles.setdefault(orders.BIG if op.needs_curve else self.order, []).append(op)
        if not bundles:
            raise InputError("Python has no functions on blocks.", "Name others, as field_mul.")
        ours = {name.removeprefix("field_") for name in ALL_OPERATIONS} | {*dir(self), "kernels"}
        for name in ours.intersection(x.name for x in self.target.formulas if not x.is_variant):
            raise InputError(f"a library has its own {name!r}, so no formula can.", "Rename it.")
        for order, ops in bundles.items():
            own = plan if order == orders.BIG else _field_plan(plan)
            names = [op.name for op in ops]
            native = Native(shared_library(own, names, order, request.kernel, request.cc))
            for op in ops:
                short = op.name.removeprefix("field_" * (op.name in ALL_OPERATIONS))
                if op.is_bulk:
                    method = getattr(RowMethods(native, form), short)
                else:
                    scales = op.name == "field_mul" and "field_scale" in names
                    method = (Product if scales else Method)(op, self.target, native, form)
                for name in (op.name, short):
                    setattr(self, name, _bound(self, name, method))
        self.kernels = native.kernels
        if self.target.edwards and self.target.curve:
            maps = EdwardsMethods(self.target.edwards, self.target.curve, form, self.order)
            for name in ("from_edwards", "to_edwards"):
                setattr(self, name, _bound(self, name, getattr(maps, name)))

    @property
    def _elements(self) -> Integers | Rows:
        if self._form is None:
            raise TypeError(f"{self.target.name} has no functions on field elements")
        return self._form

    def add(self, a: ArrayLike, b: ArrayLike) -> Array:
        """The sum of field elements: their XOR, which is reduced if they are."""
        columns = [self._elements.read(x, f"argument {i} of add") for i, x in ((1, a), (2, b))]
        return self._elements.written(np.bitwise_xor(*Batch.of(columns, "add").columns))

    def sum(self, a: ArrayLike, axis: int | tuple[int, ...] | None = None) -> Array:
        """The sum of field elements along axes, or of all. It is reduced if they are."""
        rows = self._elements.read(a, "a")
        axes = np.arange(rows.ndim - 1)
        try:
            chosen = axes if axis is None else axes[np.atleast_1d(axis)]
        except IndexError:
            raise ValueError(
                f"elements in the shape {rows.shape[:-1]} have no axis {axis}"
            ) from None
        if isinstance(form := self._elements, Integers):  # numpy adds whole words much faster
            return np.asarray(np.bitwise_xor.reduce(form.written(rows), tuple(chosen)))
        return np.asarray(np.bitwise_xor.reduce(rows, tuple(chosen)))

    def div(self, a: ArrayLike, b: ArrayLike) -> Array:
        """a / b, with a / 0 = 0."""
        return np.asarray(self.mul(a, self.inv(b)))

    def pow(self, a: ArrayLike, exponent: int | ArrayLike) -> Array:
        """a to any integer powers, with 0^0 = 1 and 1 / 0 = 0. The exponents must be public."""
        form, group = self._elements, 2**self.target.field.degree - 1
        given = np.asarray(exponent, object)
        # Any but 0 goes to [1, group], so that zero stays zero.
        exponents = [e and (e - 1) % group + 1 for e in map(operator.index, given.flat)]
        square = form.read(a, "a")
        shape = Batch.of([square, np.empty((*given.shape, 0))], "pow").shape
        power = np.array(
            np.broadcast_to(form.read(self.from_ints(1), "1"), (*shape, self._width)), order="C"
        )
        for bit in range(max(exponents, default=0).bit_length()):
            if bit:
                square = form.read(self.sqr(form.written(square)), "a")
            is_set = np.array([e >> bit & 1 for e in exponents], bool).reshape(*given.shape, 1)
            if is_set.any():
                product = form.read(self.mul(form.written(power), form.written(square)), "a")
                power = product if is_set.all() else np.where(is_set, product, power)
        return form.written(power)

    def from_ints(self, values: int | Iterable[Any]) -> Array:
        """Field elements from integers in any shape, whose bit i is the coefficient of z^i."""
        if isinstance(values, Iterable) and not isinstance(values, np.ndarray):
            values = list(values)
        return self._elements.written(Rows(self._width, self.order).from_ints(values, "elements"))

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


def _bound(library: Library, name: str, function: Callable[..., Any]) -> MethodType:
    """A true method, so that `help` describes it and `pickle` finds it again by name."""

    def method(_: Library, /, *arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    own = inspect.signature(function).parameters.values()
    unused = next(x for i in count() if (x := "self" + "_" * i) not in {p.name for p in own})
    first = inspect.Parameter(unused, inspect.Parameter.POSITIONAL_ONLY)
    vars(method)["__signature__"] = inspect.Signature([first, *own])
    method.__name__, method.__qualname__, method.__doc__ = name, f"Library.{name}", function.__doc__
    return MethodType(method, library)


def _field_plan(plan: Plan) -> Plan:
    formulas = tuple(program for program in plan.target.formulas if not program.is_variant)
    target = Target(field_name(plan.target.field), plan.target.field, formulas=formulas)
    return Plan(target, {name: borrowed(entry, target) for name, entry in plan.kernels.items()})
