"""Numbers as C initialisers."""

from collections.abc import Iterable


def braces(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def words(value: int) -> str:
    """The lowest first."""
    return braces(f"{word:#x}U" for word in to_words(value, -(-value.bit_length() // 64) or 1))


def to_words(value: int, count: int, bits: int = 64) -> list[int]:
    return [value >> bits * i & 2**bits - 1 for i in range(count)]
