"""The public functions on field elements and blocks."""

from collections.abc import Callable
from dataclasses import replace

from gentune.operations.record import CHOSEN, Kind, Map, Operation, Section, noise
from gentune.reference.functions import FieldFunctions
from gentune.reference.target import Target


def _elements(target: Target) -> list[bytes]:
    width, top = target.field.byte_length, target.field.element(1 << target.field.degree - 1)
    edges = [x.to_bytes(width) for x in (256**width - 1, 1, 0, top)]
    return [noise(i, width) for i in range(3)] + edges


def _rotated(target: Target) -> list[bytes]:
    *others, last = _elements(target)
    return [last, *others]


ELEMENT = Kind("element", "NAME_FIELD_BYTES", samples=_elements, number=CHOSEN)
SECOND = replace(ELEMENT, samples=_rotated)
_BLOCK, _SECOND_BLOCK = (replace(kind, in_blocks=True) for kind in (ELEMENT, SECOND))

_ITEMS = Section("a binary field", lambda target: FieldFunctions(target.field))
_BLOCKS = replace(_ITEMS, preambles=("blocks",))


def _on_items(name: str, meaning: str, reference: Callable[..., bytes], **more: Kind) -> Operation:
    contract = f"r[i] = {meaning}.\nInputs are taken modulo the polynomial; results are reduced."
    inputs = {"a": ELEMENT, **more}
    return Operation(_ITEMS, name, contract, {"r": ELEMENT}, inputs, reference, (name,), False)


def _on_blocks(name: str, meaning: str, reference: Callable[..., bytes], **more: Kind) -> Operation:
    return Operation(
        _BLOCKS,
        name,
        f"r = {meaning}, in every lane of `block_count` blocks.",
        outputs={"r": _BLOCK},
        inputs={"a": _BLOCK, **more},
        reference=reference,
        routines=(name,),
        has_ok=False,
        companions=("block_pack", "block_unpack"),
        shape=Map("block_count"),
    )


FIELD_OPERATIONS = (
    _on_items("field_mul", "a[i] * b[i]", FieldFunctions.mul, b=SECOND),
    _on_items("field_sqr", "a[i]^2", FieldFunctions.sqr),
    _on_items("field_sqrt", "the square root of a[i]", FieldFunctions.sqrt),
    _on_items("field_inv", "1 / a[i], with 1 / 0 = 0", FieldFunctions.inv),
    Operation(
        _BLOCKS,
        "block_pack",
        "Fill ceil(n / lanes) blocks with n items, taken modulo the polynomial, and then zeros.",
        outputs={"blocks": _BLOCK},
        inputs={"in": ELEMENT},
        reference=FieldFunctions.pack,
        routines=("block_pack",),
        has_ok=False,
        companions=("block_unpack",),
    ),
    Operation(
        _BLOCKS,
        "block_unpack",
        "Write the first n elements of `blocks` as items.",
        outputs={"out": ELEMENT},
        inputs={"blocks": _BLOCK},
        reference=FieldFunctions.pack,
        routines=("block_unpack",),
        has_ok=False,
        companions=("block_pack",),
    ),
    _on_blocks("block_add", "a + b", FieldFunctions.add, b=_SECOND_BLOCK),
    _on_blocks("block_mul", "a * b", FieldFunctions.mul, b=_SECOND_BLOCK),
    _on_blocks("block_sqr", "a^2", FieldFunctions.sqr),
    _on_blocks("block_inv", "1 / a, with 1 / 0 = 0", FieldFunctions.inv),
)
