"""Runs a program on integers, to compare it with the reference before any C is written."""

import hashlib
from collections.abc import Callable, Mapping

from gentune.backends.clmul.graph import WORD_MASK, Program
from gentune.backends.clmul.isas import holds_pairs
from gentune.isa import Isa
from gentune.reference import poly

_TRIALS = 3
_BOTH = 1 << 64 | 1


def _times(x: int, y: int) -> int:
    return poly.multiply(x & WORD_MASK, y & WORD_MASK)


def _bytewise(x: int, change: Callable[[int], int]) -> int:
    return int.from_bytes(bytes(map(change, x.to_bytes(16))))


def _zip(x: int, y: int) -> int:
    return sum((x >> i & 255 | (y >> i & 255) << 8) << 2 * i for i in range(0, 64, 8))


def _even_bits(x: int) -> int:
    return int(f"{x & WORD_MASK:064b}"[1::2], 2)


# On a vector of two words.
_MEANINGS: Mapping[str, Callable[..., int]] = {
    "zero": lambda: 0,
    "splat": lambda word: word * _BOTH,
    "xor": lambda x, y: x ^ y,
    "and": lambda x, y: x & y,
    "shift_left": lambda x, by: (x & (WORD_MASK >> by) * _BOTH) << by,
    "shift_right": lambda x, by: x >> by & (WORD_MASK >> by) * _BOTH,
    "product0": _times,
    "product1": lambda x, y: _times(x >> 64, y >> 64),
    "product2": lambda x, y: 0,  # the first part stands for the whole product
    "product_across": lambda x, y: _times(x, y >> 64),
    "mirror": lambda x: x,  # it feeds only the second part
    "low": lambda x, y, _=0: x & WORD_MASK | (y & WORD_MASK) << 64,
    "high": lambda x, y, _=0: x >> 64 | y >> 64 << 64,
    "straddle": lambda x, y: x >> 64 | (y & WORD_MASK) << 64,
    "swap_words": lambda x: x >> 64 | (x & WORD_MASK) << 64,
    "sort_halves": lambda x: sum(
        (x >> 32 * j) % 2**32 << 32 * i for i, j in enumerate((0, 2, 1, 3))
    ),
    "square_nibbles": lambda x: _bytewise(x, poly.square),
    "zip0": _zip,
    "zip1": lambda x, y: _zip(x >> 64, y >> 64),
    "spread": lambda x: poly.square(x % 2**32),
    "even_bits": lambda x: _even_bits(x) | _even_bits(x >> 64) << 64,
}


def evaluate(program: Program, isa: Isa, operands: Mapping[str, int]) -> int:
    """What the program gives in its first lane."""
    width = 128 if holds_pairs(isa) else 64
    values: dict[int, int] = {}
    for value in program.live():
        op, sources, number = program.nodes[value]
        arguments = [values[source] for source in sources] + [number] * (number is not None)
        if op.startswith("load"):
            values[value] = (operands[op[-1]] >> width * (number or 0)) % 2**width
        else:
            values[value] = _MEANINGS[op](*arguments)
    return sum(values[value] % 2**width << width * i for i, value in enumerate(program.results))


def check(program: Program, isa: Isa, mask: int, is_right: Callable[..., bool]) -> Program:
    """`is_right` takes the result and operands a to d within the mask: all ones, then noise."""
    for trial in range(_TRIALS):
        noise = {x: hashlib.shake_128(f"{x}{trial}".encode()).digest(160) for x in "abcd"}
        operands = {x: int.from_bytes(noise[x]) & mask for x in noise}
        if trial == 0:
            operands["a"] = operands["b"] = mask
        if not is_right(evaluate(program, isa, operands), *operands.values()):
            raise AssertionError(f"a program for clmul-{isa.name} disagrees with the reference")
    return program
