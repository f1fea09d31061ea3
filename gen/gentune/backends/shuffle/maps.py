"""Linear maps on one or two bytes, in the words that runtime/field/shuffle/elements.h reads."""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from gentune.backends.isomorphism import inverse_map
from gentune.literals import to_words
from gentune.reference import poly
from gentune.reference.field import Field

AES = Field(0x11B)  # in which GFNI multiplies


def map_words(images: Sequence[int], as_matrices: bool) -> list[int]:
    """For each byte out and each byte in: GFNI's matrix, or a table for each nibble."""
    words = []
    for shift in range(0, len(images), 8):
        for start in range(0, len(images), 8):
            part = [image >> shift & 0xFF for image in images[start : start + 8]]
            words += [_matrix(part)] if as_matrices else _table(part[:4]) + _table(part[4:])
    return words


def _matrix(images: Sequence[int]) -> int:
    """Byte 7 - i holds the bits whose parity is bit i of the image."""
    return sum(1 << 8 * (7 - i) + j for j, x in enumerate(images) for i in poly.exponents(x))


def _table(images: Sequence[int]) -> list[int]:
    entries = bytes(_image(images, nibble) for nibble in range(16))
    return to_words(int.from_bytes(entries, "little"), 2)


def _image(images: Sequence[int], x: int) -> int:
    return reduce(xor, (images[i] for i in poly.exponents(x)), 0)


def embedding(field: Field) -> tuple[list[int], list[int]]:
    """Of a field whose degree divides 8: the maps into AES's field, and back."""

    def powers(x: int) -> list[int]:
        found = [1]
        while len(found) <= field.degree:
            found.append(AES.mul(found[-1], x))
        return found

    root = next(x for x in range(2, 256) if not _image(powers(x), field.modulus))
    basis = powers(root)[:-1]
    for bit in (1 << i for i in range(8)):
        basis += [bit] * all(_image(basis, x) != bit for x in range(1 << len(basis)))
    return basis, list(inverse_map(tuple(basis)))
