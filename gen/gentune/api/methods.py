"""Makes Python's methods from the table of operations."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gentune.api.items import Array, Batch, Integers, Rows
from gentune.api.native import Native
from gentune.emit.operations import RANDOM_KINDS, SIZED_KINDS, Operation
from gentune.reference.samples import samples
from gentune.reference.target import Target


@dataclass(frozen=True, repr=False)
class Method:
    op: Operation
    target: Target
    native: Native
    elements: Rows | Integers

    def __call__(self, *inputs: ArrayLike) -> Any:
        return self._call(inputs)

    def _call(self, inputs: Sequence[ArrayLike], hash_name: str = "") -> Any:
        name, kinds = self.op.name, self._kinds
        if len(inputs) != len(kinds):
            raise TypeError(f"{self!r} takes {len(kinds)} arguments, not {len(inputs)}")
        columns = [
            self._forms[kind].read(value, f"argument {i} of {name} ({kind})")
            for i, (kind, value) in enumerate(zip(kinds, inputs, strict=True), 1)
        ]
        batch = Batch.of(columns, name)
        output = self._forms.get(self.op.output)
        out = [batch.empty_rows(output.width or 0)] if output else []
        ok = [np.empty(batch.shape, bool)] if self.op.has_ok else []
        arguments: list[Array | int] = [*out, *ok]
        for kind, rows in zip(kinds, batch.columns, strict=True):
            if kind == "group_message":
                arguments.append(np.frombuffer(f"{hash_name}\0".encode(), np.uint8))
            arguments += [rows, rows.shape[-1]] if kind in SIZED_KINDS else [rows]
        self.native.call(name, [*arguments, batch.count], self.op.is_random)
        results = [output.written(*out), *ok] if output else ok
        return tuple(results) if len(results) > 1 else results[0]

    def __repr__(self) -> str:
        return f"{self.op.name}({', '.join(self._kinds)})"

    @cached_property
    def _kinds(self) -> list[str]:
        return [kind for kind in self.op.inputs if kind not in RANDOM_KINDS]

    @cached_property
    def _forms(self) -> dict[str, Rows | Integers]:
        if not self.op.needs_curve:
            return {"element": self.elements}
        kinds = filter(None, (*self._kinds, self.op.output))
        return {k: Rows(None if k in SIZED_KINDS else _width(self.target, k)) for k in kinds}


class MessageMethod(Method):
    """Its messages are raw, or else digests by the hash that `hash_name` names."""

    def __call__(self, *inputs: ArrayLike, hash_name: str = "") -> Any:
        if not re.fullmatch("[a-z0-9]*", hash_name):
            raise ValueError(f"hash_name takes lower-case letters and digits, not {hash_name!r}")
        return self._call(inputs, hash_name)


def methods_of(
    op: Operation, target: Target, native: Native, elements: Rows | Integers
) -> dict[str, Callable[..., Any]]:
    """By name. The table cannot describe the functions that draw secrets, so those are by hand."""

    def keygen(count: int) -> tuple[Array, Array]:
        """Secrets and their public keys, from the system's random source."""
        secret = _rows(target, "scalar", count)
        public = _rows(target, "group_pub" if op.name == "group_keygen" else "point", count)
        native.call(op.name, [secret, public, len(secret)], random=True)
        return secret, public

    def group_sign(
        key: ArrayLike,
        pub: ArrayLike,
        data: ArrayLike,
        *,
        hash_name: str = "",
        seed: ArrayLike = b"",
    ) -> Any:
        """Signatures and `ok`. They are deterministic unless the seeds are fresh."""
        seeded = replace(op, inputs=(*op.inputs, "salt"))
        method = MessageMethod(seeded, target, native, elements)
        return method(key, pub, data, seed, hash_name=hash_name)

    def ecdsa_precompute(count: int) -> Array:
        """Nonces, each for one signature. One that leaks or is copied gives away the key."""
        nonces = _rows(target, "signature", count)
        native.call("ecdsa_precompute", [nonces, len(nonces)], random=True)
        return nonces

    def ecdsa_sign_precomputed(
        key: ArrayLike, digest: ArrayLike, nonces: Array
    ) -> tuple[Array, Array]:
        """Signatures and `ok`. It wipes the nonces, which are never broadcast or copied."""
        width = _width(target, "signature")
        if not (isinstance(nonces, np.ndarray) and nonces.flags.carray):
            raise TypeError("nonces must be a writable, contiguous array, so that they are wiped")
        keys = Rows(_width(target, "scalar")).read(key, "key")
        columns = [keys, Rows(None).read(digest, "digest"), Rows(width).read(nonces, "nonces")]
        batch = Batch.of(columns, op.name)
        if batch.shape != nonces.shape[:-1]:
            raise ValueError(f"each signature needs a nonce of its own, in the shape {batch.shape}")
        out, ok = batch.empty_rows(width), np.empty(batch.shape, bool)
        keys, digests, _ = batch.columns
        native.call(op.name, [out, ok, keys, digests, digests.shape[-1], nonces, batch.count])
        return out, ok

    if op.name.endswith("keygen"):
        return {op.name: keygen}
    if op.name == "group_sign":
        return {op.name: group_sign}
    if "group_message" in op.inputs:
        return {op.name: MessageMethod(op, target, native, elements)}
    if op.name == "ecdsa_sign_precomputed":
        return {"ecdsa_precompute": ecdsa_precompute, op.name: ecdsa_sign_precomputed}
    names = op.name, op.name.removeprefix("field_")
    return dict.fromkeys(names, Method(op, target, native, elements))


def _width(target: Target, kind: str) -> int:
    return len(samples(target, kind)[0])


def _rows(target: Target, kind: str, count: int) -> Array:
    if operator.index(count) < 0:
        raise ValueError(f"the count must not be negative, but is {count}")
    return np.empty((count, _width(target, kind)), np.uint8)
