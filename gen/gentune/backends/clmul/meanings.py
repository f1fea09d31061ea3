"""What each operation computes, on a vector of two words."""

from functools import cache, lru_cache

from gentune.ir.interpret import Meanings
from gentune.reference import poly

# Every kernel is checked on the same operands, so the same words meet again and again.
_multiply = lru_cache(maxsize=1 << 14)(poly.multiply)


@cache
def meanings(bits: int) -> Meanings[int]:
    """For words of so many bits."""
    mask, both, half = 2**bits - 1, 1 << bits | 1, bits // 2

    def times(x: int, y: int) -> int:
        return _multiply(x & mask, y & mask)

    def zipped(x: int, y: int) -> int:
        return sum((x >> i & 255 | (y >> i & 255) << 8) << 2 * i for i in range(0, bits, 8))

    def even_bits(x: int) -> int:
        return int(f"{x & mask:0{bits}b}"[1::2], 2)

    return {
        "xor": lambda x, y: x ^ y,
        "and": lambda x, y: x & y,
        "shift_left": lambda x, by: (x & (mask >> by) * both) << by,
        "shift_right": lambda x, by: x >> by & (mask >> by) * both,
        "xor_shift_left": lambda x, y, by: (x ^ y << by) & mask,
        "xor_shift_right": lambda x, y, by: x & mask ^ (y & mask) >> by,
        "product0": times,
        "product1": lambda x, y: times(x >> bits, y >> bits),
        "product_low": lambda x, y: times(x, y) & mask,
        "product_high": lambda x, y: times(x, y) >> bits,
        "product_across": lambda x, y: times(x, y >> bits),
        "square0": lambda x: times(x, x),
        "square1": lambda x: times(x >> bits, x >> bits),
        "low": lambda x, y: x & mask | (y & mask) << bits,
        "high": lambda x, y: x >> bits | y >> bits << bits,
        "straddle": lambda x, y: x >> bits | (y & mask) << bits,
        "swap_words": lambda x: x >> bits | (x & mask) << bits,
        "sort_halves": lambda x: sum(
            (x >> half * j) % 2**half << half * i for i, j in enumerate((0, 2, 1, 3))
        ),
        "square_nibbles": lambda x: int.from_bytes(bytes(map(poly.square, x.to_bytes(bits // 4)))),
        "zip0": zipped,
        "zip1": lambda x, y: zipped(x >> bits, y >> bits),
        "spread": lambda x: poly.square(x % 2**half),
        "even_bits": lambda x: even_bits(x) | even_bits(x >> bits) << bits,
    }
