"""Reads single values of a record, where any JSON or TOML type may arrive."""

import re
import unicodedata

from gentune.errors import InputError
from gentune.formats.curves import polynomial
from gentune.messages import quoted
from gentune.reference.field import MAX_DEGREE, Field
from gentune.reference.tower import Tower

MAX_NAME_LENGTH = 100
_POLYNOMIAL = r"[\^⊕]|\*\*|\S ?\+|^\\[a-z]+$|^[^\W\d_a-fA-FoOIl]$"

_KINDS = {
    bool: "true or false",
    int: "an integer",
    float: "a decimal fraction",
    str: "a string",
    list: "a list",
    dict: "a table",
    type(None): "null",
}


def wrong_type(value: object, expected: str, example: str) -> InputError:
    found = _KINDS.get(type(value), f"a {type(value).__name__}")
    return InputError(f"expected {expected}, found {found}", f"For example: {example}")


def read_number(value: object) -> int:
    if isinstance(value, str):
        return int(_hex_digits(value), 16)
    if type(value) is not int:
        raise wrong_type(value, "a hexadecimal string or an integer", '"0x2387"')
    if value < 0:
        raise InputError("the number is negative", "Remove the sign.")
    return value


def read_element(field: Field, value: object) -> int:
    if not isinstance(field, Tower):
        if isinstance(value, list) and len(value) == 2:
            raise InputError("a pair [c0, c1] is an element of a tower", "Add tower = true.")
        return _read_bits(value)
    if not isinstance(value, list) or len(value) != 2:
        raise InputError(
            "an element of a tower is a pair [c0, c1], for c0 + c1*u", 'For example: ["0x1", "0x0"]'
        )
    c0, c1 = map(_read_bits, value)
    if (c0 | c1) >> field.base.degree:
        raise InputError(
            f"a half is wider than the base field's {field.base.degree} bits",
            "Check it, and the modulus.",
        )
    return field.join(c0, c1)


def _read_bits(value: object) -> int:
    """A letter alone is a variable, unless it is a hex digit or could be a slip for one."""
    if isinstance(value, str) and re.search(_POLYNOMIAL, text := polynomial.tidied(value)):
        return polynomial.bits_of_sum(text)
    return read_number(value)


def read_point(value: object) -> bytes:
    """The bytes of a SEC 1 point. Its first digit is 0, which a number drops."""
    if isinstance(value, str):
        digits = _hex_digits(value)
    elif type(value) is int:
        digits = f"{read_number(value):x}"
    else:
        raise wrong_type(value, "a SEC 1 point in hexadecimal", '"04...", or gx and gy instead')
    return bytes.fromhex("0" * (len(digits) % 2) + digits)


def read_modulus(value: object) -> Field:
    if isinstance(value, str):
        # Like any string of a record it may be hexadecimal, unless it could be a degree or binary.
        bare_hex = re.fullmatch(r"[0-9a-f\s]+", value, re.I) and re.search(r"\w{5}", value)
        if bare_hex and not re.fullmatch(r"\s*(0b)?[01\s]+", value, re.I):
            return polynomial.field_from_bits(read_number(value))
        return polynomial.field_from_text(value)
    if isinstance(value, list):
        for item in value:
            if type(item) is not int:
                raise wrong_type(item, "integers as exponents", "[163, 7, 6, 3, 0]")
        return polynomial.field_from_exponents(value)
    if type(value) is not int:
        raise wrong_type(value, "a polynomial or its exponents", "[163, 7, 6, 3, 0]")
    if read_number(value) <= MAX_DEGREE:
        raise InputError(
            f"the integer {value} could be a degree or the polynomial's bits",
            f'For bits, write "{value:#x}" in quotes. For a degree, list all the exponents.',
        )
    return polynomial.field_from_bits(value)


def read_line(value: object) -> str:
    """Free text that is safe to print."""
    if not isinstance(value, str):
        raise wrong_type(value, "a string", '"text in quotes"')
    for character in value:
        if unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp"):
            raise InputError(
                f"{quoted(value)} holds the control character U+{ord(character):04X}",
                "Write one line of printable text.",
            )
    return value


def read_prose(value: object) -> str:
    """Free text that may have been wrapped over lines."""
    return read_line(" ".join(value.split()) if isinstance(value, str) else value)


def read_name(value: object) -> str:
    name = read_line(value)
    if not name.strip():
        raise InputError("the name is blank", "Write a name, or leave the key out.")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"the name has {len(name)} characters, and the limit is {MAX_NAME_LENGTH}",
            "Give a shorter name.",
        )
    return name


def read_names(value: object) -> tuple[str, ...]:
    return tuple(map(read_name, value if isinstance(value, list) else [value]))


def _hex_digits(text: str) -> str:
    digits = re.sub(r"^0[xX]", "", re.sub(r"[\s:_\u200b\ufeff]", "", text))
    if not digits:
        raise InputError("the string holds no digits", 'Write a hexadecimal number, such as "0".')
    if stray := re.search("[^0-9a-fA-F]", digits):
        kind = "letter" if stray[0].isalpha() else "character"
        meant = {"O": "0", "o": "0", "I": "1", "l": "1"}.get(stray[0])
        raise InputError(
            f"the {kind} {stray[0]!r} is not a hex digit (at digit {stray.end()})",
            f"Did you mean the digit {meant}?" if meant else "Use only 0-9 and a-f.",
        )
    return digits
