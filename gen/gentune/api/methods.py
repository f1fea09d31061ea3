"""Makes a Python method from a public function's record."""

import operator
import re
import textwrap
from inspect import Parameter, Signature
from typing import Any

import numpy as np

from gentune.api.items import Array, Batch, Form, Integers, Rows
from gentune.api.native import Native
from gentune.operations.record import CHOSEN, Kind, Operation, Role
from gentune.reference.target import Target


class Method:
    """It takes the inputs, or else a count. What C may leave empty is a keyword."""

    def __init__(self, op: Operation, target: Target, native: Native, elements: Form) -> None:
        self._op, self._native = op, native
        self._forms = {name: _form(kind, target, elements) for name, kind in op.arrays.items()}
        self._inputs = [
            (
                op.keywords.get(x, x),
                kind,
                self._forms[x],
                f"argument {i} of {op.name} ({kind.name})",
            )
            for i, (x, kind) in enumerate(op.inputs.items(), 1)
        ]
        self._required = [x for x, kind, *_ in self._inputs if not kind.is_optional] or ["count"]
        takes_out = not op.needs_curve and len(op.outputs) == 1 and "out" not in self._required
        self._defaults: dict[str, Any] = {"out": None} if takes_out else {}
        self._defaults |= {kind.label: "" for kind in op.inputs.values() if kind.label}
        self._defaults |= {x: b"" for x, kind, *_ in self._inputs if kind.is_optional}
        self._passed = [x.name for x in op.parameters if x.array != "random"]
        self._widths = [x for x in op.parameters if x.role is Role.WIDTH]
        self._labels = [x.name for x in op.parameters if x.role is Role.LABEL]
        self.__signature__ = Signature(
            [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in self._required]
            + [Parameter(k, Parameter.KEYWORD_ONLY, default=x) for k, x in self._defaults.items()]
        )
        self.__doc__ = self._help()

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        given = self._bound(arguments, keywords)
        if not self._op.inputs:
            return self._run(given, Batch((_count(given["count"]),), []))
        return self._on_columns(given, self._columns(given))

    def _on_columns(self, given: dict[str, Any], columns: list[Array]) -> Any:
        batch = Batch.of(columns, self._op.name)
        for (_, kind, *_), column in zip(self._inputs, columns, strict=True):
            if kind.is_spent and batch.shape != column.shape[:-1]:
                raise ValueError(
                    f"each item needs a {kind.name} of its own, in the shape {batch.shape}"
                )
        return self._run(given, batch)

    def _run(self, given: dict[str, Any], batch: Batch) -> Any:
        op, words = self._op, dict[str, Any]()
        out = given["out"] if "out" in self._defaults else None
        results = []
        for name in op.outputs:
            words[name] = batch.output(self._forms[name], out)
            results.append(self._forms[name].written(words[name]))
        if op.has_ok:
            words["ok"] = np.empty(batch.shape, bool)
            results.append(words["ok"])
        words.update(zip(op.inputs, batch.columns, strict=True))
        for width in self._widths:
            words[width.name] = words[width.array].shape[-1]
        for name in self._labels:
            words[name] = _c_string(name, given[name])
        words[op.shape.count] = batch.count
        self._native.call(op.name, [words[name] for name in self._passed], op.random is not None)
        if out is not None:
            return out
        return tuple(results) if len(results) > 1 else results[0]

    def __repr__(self) -> str:
        return f"{self._op.name}{self.__signature__}"

    def _bound(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        """As Signature.bind, which would take longer than most calls."""
        given = dict(zip(self._required, arguments, strict=False), **self._defaults)
        for name, value in keywords.items():
            if name not in self.__signature__.parameters:
                raise TypeError(f"{self!r} takes no keyword {name!r}")
            if name in self._required[: len(arguments)]:
                raise TypeError(f"{self!r} was given {name!r} twice")
            given[name] = value
        count = max(len(arguments), len(given) - len(self._defaults))
        if count != len(self._required):
            raise TypeError(f"{self!r} takes {len(self._required)} arguments, not {count}")
        return given

    def _columns(self, given: dict[str, Any]) -> list[Array]:
        columns = []
        for keyword, kind, form, place in self._inputs:
            if kind.is_spent:
                _check_wipeable(keyword, given[keyword])
            columns.append(form.read(given[keyword], place))
        return columns

    def _help(self) -> str:
        def described(name: str) -> str:
            form = self._forms[name]
            if isinstance(form, Integers):
                held = str(form.dtype)
            else:
                held = f"{form.width} bytes" if form.width else "any one length"
            return f"  {self._op.keywords.get(name, name)}: {self._op.arrays[name].name}, of {held}"

        op = self._op
        lines = [textwrap.fill(line, 88) for line in op.contract.splitlines()]
        takes = "arrays of these items, which broadcast:" if op.inputs else "the count n."
        lines += ["", f"The C function {op.name}. It takes {takes}", *map(described, op.inputs)]
        lines += ["It returns, for each item:", *map(described, op.outputs)]
        lines += ["  ok: whether it was accepted"] * op.has_ok
        lines += ["It draws from the system's random source."] * (op.random is not None)
        return "\n".join(lines)


class Product(Method):
    """`field_mul`, which leaves a product by one element to `field_scale`."""

    def _on_columns(self, given: dict[str, Any], columns: list[Array]) -> Any:
        c, x = columns if columns[0].size < columns[1].size else reversed(columns)
        if c.size != c.shape[-1] or x.size <= c.size or c.ndim > x.ndim:
            return super()._on_columns(given, columns)
        form, out, batch = self._forms["r"], given["out"], Batch.of([x], self._op.name)
        rows = batch.output(form, out)
        self._native.call("field_scale", [rows, *batch.columns, c.copy(), batch.count])
        return form.written(rows) if out is None else out


def _form(kind: Kind, target: Target, elements: Form) -> Form:
    if kind.number == CHOSEN:
        return elements
    if kind.number == "uint":
        return Integers(kind.bytes_on(target))
    return Rows(kind.width(target) if kind.width else None, kind.number or None)


def _count(count: int) -> int:
    if operator.index(count) < 0:
        raise ValueError(f"the count must not be negative, but is {count}")
    return operator.index(count)


def _check_wipeable(name: str, rows: Array) -> None:
    if not (isinstance(rows, np.ndarray) and rows.flags.carray and rows.dtype != object):
        raise TypeError(f"{name} must be a writable, contiguous array, so that they are wiped")


def _c_string(name: str, text: object) -> bytes:
    if not isinstance(text, str) or not re.fullmatch("[a-z0-9]*", text):
        raise ValueError(f"{name} must be lower-case letters and digits, not {text!r}")
    return text.encode()
