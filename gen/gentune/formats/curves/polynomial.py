"""Reads a field polynomial in the notations of papers, standards and source code."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from gentune.errors import InputError
from gentune.formats.curves.validation import check_degree, checked_field
from gentune.messages import quoted
from gentune.reference import poly
from gentune.reference.field import MAX_DEGREE, MIN_DEGREE, Field

NOTATIONS = "Write a polynomial as x^8+x^4+x^3+x+1, as exponents 8,4,3,1,0, or as bits 0x11b."

_SUPERSCRIPTS = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_PUNCTUATION = "$'\"`.,; "
_VARIABLE = r"\\?[^\W\d_]+"
_TERM = re.compile(
    rf"(?:(?P<coefficient>[0-9]+)(?:[ *·]?(?={_VARIABLE})|$))?"
    rf"(?:(?P<variable>{_VARIABLE})(?:\^(?P<exponent>~?[0-9]+))?)?"
)
_C_INTEGER = r"(0x[0-9a-f]{1,300}|0b[01]{1,1100}|0|[1-9][0-9]{0,8})u?l{0,2}"
_SHIFT = re.compile(r"(?:\(\w+\))?1u?l{0,2}<<([0-9]{1,9})", re.I)
# Pairs of a pattern and its replacement, which take off what TeX and programs add.
_MARKUP = (
    (r"\\(?:math[a-z]{2,4}|text(?:rm|bf|it)?|operatorname|Bbb) ?(?:\{ ?(\w+) ?\})?", r"\1"),
    (r"\\(?:left|right|[bB]igg?[lr]?|q?quad)(?![a-z])|\\[,;! ()\[\]]", " "),
    (r"\\langle ?", "<"),
    (r" ?\\rangle", ">"),
    (r"\\oplus", "+"),
    (r"\\cdot|\\times", "*"),
    (r"\\cong|\\simeq", "≅"),
    (r"\.\^", "^"),
    (r"Mod\(1, ?2\)", "1"),  # PARI
)
_DECLARATION = r"^#define \w+ |^(?:[A-Za-z_][\w:]* ){0,5}[^\W\d]\w*(?:\(\\?\w+\)|\[\w*\])? ?:?= ?"
_OVER_GF2 = (
    r",? ?(?:\(?mod 2\)?|\\[pb]mod ?\{?2\}?|(?:over|\\in|∈) (?:GF\(2\)|F_?\{?2\}?)(?:\[\w\])?)$"
)
_CONSTRUCTOR = re.compile(
    r"(?:\w+\.)?(?:Poly(?P<int>\.Int)?(?:\.Str|\.Degrees)?|array)"
    r"\((?P<argument>.*?)(?:, ?(?:field=)?(?:galois\.)?GF\(2\))?\)"
)
# Tables of these degrees often leave the top bit out.
_USUAL_DEGREES = (8, 16, 32, 64, 128, 163, 192, 233, 251, 256, 283, 409, 571)


def looks_like_polynomial(text: str) -> bool:
    """Whether the text is better judged as a polynomial than as a name."""
    return bool(
        re.search(
            r"[\^+*=,]|<<|^(\w+\.)?(Poly|array)\b.*\)$|^[0-9(\[{]|^[0-9a-fA-F]{8,}$", tidied(text)
        )
    )


def field_from_text(text: str) -> Field:
    text = tidied(text)
    if call := _CONSTRUCTOR.fullmatch(text):
        text = tidied(call["argument"])
        if call["int"] and re.fullmatch("[0-9]{1,400}", text):
            return field_from_bits(int(text))
    if not text:
        raise InputError("no polynomial is given", NOTATIONS)
    if "<<" in text:
        return field_from_bits(from_distinct_exponents(_exponents_of_shifts(text)))
    text = _plain_literal(text)
    if re.fullmatch(r"0x[0-9a-f_ ]*[0-9a-f]|[0-9a-f]{1,2}(: ?[0-9a-f]{2})+", text, re.I):
        return field_from_bits(int(re.sub("[_: ]", "", text), 16))
    if re.fullmatch(r"0b[01_ ]*[01]", text, re.I):
        return field_from_bits(int(re.sub("[_ ]", "", text), 2))
    if re.fullmatch(r"0o[0-7]+", text, re.I):
        return field_from_bits(int(text, 8))
    if text in ("0", "1"):
        return checked_field(int(text))
    if re.fullmatch(r"[0-9a-f]+", text, re.I):
        raise bare_number_error(text)
    if listed := re.fullmatch(r"[(\[{]?(?P<items>[-0-9,; ]*)[)\]}]?", text):
        return field_from_exponents([_integer(i) for i in re.findall("[^,; ]+", listed["items"])])
    return checked_field(bits_of_sum(text))


def bits_of_sum(text: str) -> int:
    """Of a sum of powers, once it is tidied."""
    return from_distinct_exponents(_exponents_of_sum(text))


def field_from_exponents(exponents: Sequence[int]) -> Field:
    if len(exponents) > 1 and exponents[-1] == -1:  # OpenSSL ends its arrays so
        exponents = exponents[:-1]
    if not exponents:
        raise InputError("the list of exponents is empty", NOTATIONS)
    if len(exponents) > 2 and set(exponents) <= {0, 1}:
        return _field_from_coefficients("".join(map(str, exponents)))
    modulus = from_distinct_exponents(exponents)
    if not modulus & 1:
        raise InputError(
            "the exponents lack 0, so the polynomial has no constant term and z divides it",
            f"Standards often leave it out. If it belongs there, write {_listed(modulus | 1)}.",
        )
    return checked_field(modulus)


def field_from_bits(bits: int) -> Field:
    try:
        return checked_field(bits)
    except InputError as error:
        if not MIN_DEGREE <= poly.degree(bits) <= MAX_DEGREE:
            raise
        raise InputError(error.cause, _other_conventions(bits) or error.hint) from None


def bare_number_error(digits: str) -> InputError:
    readings = []
    if digits.isdecimal() and len(digits) <= 4 and MIN_DEGREE <= int(digits) <= MAX_DEGREE:
        readings.append(f"For a field of that degree, give its polynomial, or gf2_{int(digits)}.")
    if len(digits) <= MAX_DEGREE:
        if set(digits) <= set("01"):
            readings.append(f"For bits in binary, write 0b{digits}.")
        if re.fullmatch("0[0-7]+", digits):
            readings.append(f"For bits in octal, write 0o{digits[1:]}.")
        if digits.isdecimal():
            readings.append(f"For bits in decimal, write {int(digits):#x}.")
        readings.append(f"For bits in hexadecimal, write 0x{digits}.")
    return InputError(
        f"the bare number {quoted(digits)} is ambiguous", "\n".join(readings) or NOTATIONS
    )


def tidied(text: str) -> str:
    """Undo typesetting, and drop the `f(x) =` and punctuation that come along in a paste."""
    # Superscripts go first, as normalising would turn them into plain digits.
    text = unicodedata.normalize("NFKC", _SUPERSCRIPTS.sub(r"^\g<0>", text))
    text = re.sub("[\u200b\ufeff]", "", re.sub("[\u2010-\u2015\u2212]", "-", text))
    text = " ".join(text.split())
    for pattern, replacement in _MARKUP:
        text = re.sub(pattern, replacement, text)
    text = " ".join(text.split()).strip(_PUNCTUATION)
    return re.sub(f"{_DECLARATION}| ?= ?0$|{_OVER_GF2}", "", text).strip("'\" ")


def _plain_literal(text: str) -> str:
    """Bits as C, C++, Verilog or an assembler writes them, in Python's form."""
    if found := re.fullmatch(r"\(?(0[xb][0-9a-f_']+)u?l{0,2}\)?", text, re.I):
        return found[1].replace("'", "")
    if found := re.fullmatch(r"[0-9]*'([hb])([0-9a-f_]+)", text, re.I):
        return ("0b" if found[1] in "bB" else "0x") + found[2]
    return re.sub(r"^([0-9][0-9a-fA-F]*)[hH]$", r"0x\1", text)


def _field_from_coefficients(digits: str) -> Field:
    falling, rising = int(digits, 2), int(digits[::-1], 2)
    if falling == rising:
        return checked_field(falling)
    check_degree(len(digits) - 1)
    raise InputError(
        "a list of coefficients is ambiguous, since either end may be the constant term",
        f"If the constant is first, as in NTL, Sage and Magma, write {_listed(rising)}.\n"
        f"If it is last, as in galois and NumPy, write {_listed(falling)}.\n"
        "MATLAB has functions of both kinds.",
    )


def _exponents_of_shifts(text: str) -> list[int]:
    """For C's and Python's (1 << 8) | 0x1b."""
    text = re.sub(r" ?([|^+()]|<<) ?", r"\1", text)
    if text.startswith("((") and text.endswith(")") and not _SHIFT.match(text[1:]):
        text = text[1:-1]
    exponents = []
    for term in re.split("[|^+]", text):
        inner = enclosed[1] if (enclosed := re.fullmatch(r"\((.*)\)", term)) else term
        # A sum binds tighter than a shift, so 1 << 8 + 1 is not what it looks like.
        if (shift := _SHIFT.fullmatch(inner)) and (enclosed or "+" not in text):
            exponents.append(int(shift[1]))
        elif number := re.fullmatch(_C_INTEGER, inner, re.I):
            exponents += poly.exponents(int(number[1], 0))
        else:
            raise InputError(f"cannot read the term {quoted(term)}", "Write (1 << 8) | 0x1b.")
    return exponents


def _exponents_of_sum(text: str) -> list[int]:
    # Spaces go only beside operators: x^16 3 must not become x^163.
    text = re.sub(r" ?([-+^*·(){}]) ?", r"\1", text).replace("**", "^").replace("⊕", "+")
    text = re.sub(r"\^[({](-?[0-9]+)[)}]", r"^\1", text).replace("^-", "^~")
    if enclosed := re.fullmatch(r"(?:1\*)?\((.*)\)", text):
        text = enclosed[1]
    exponents, variables = [], set()
    # Minus is plus over GF(2).
    for written in re.split("[-+]", text.removeprefix("-")):
        term = _read_term(written.strip())
        if term["variable"]:
            variables.add(term["variable"])
        if _integer(term["coefficient"] or "1"):
            exponent = term["exponent"] or ("1" if term["variable"] else "0")
            exponents.append(_integer(exponent.replace("~", "-")))
    if len(variables) > 1:
        first, second, *_ = map(quoted, sorted(variables))
        raise InputError(
            f"the polynomial has two variables, {first} and {second}", "Use one throughout."
        )
    return exponents


def _read_term(written: str) -> re.Match[str]:
    if not written:
        raise InputError("a term is missing beside a + or -", "Add the term or remove the sign.")
    term = _TERM.fullmatch(written)
    if term is None:
        flattened = re.fullmatch(r"([^\W\d_])([0-9]{1,4})", written)
        raise InputError(
            f"cannot read the term {quoted(written)}",
            f"Did you mean {flattened[1]}^{flattened[2]}? Pasting can lose superscripts."
            if flattened
            else NOTATIONS,
        )
    if (coefficient := _integer(term["coefficient"] or "1")) > 1:
        raise InputError(
            f"coefficient {coefficient} is not in GF(2)", "A coefficient is 0 or 1; check the term."
        )
    return term


def _integer(digits: str) -> int:
    if not re.fullmatch("-?[0-9]{1,100}", digits):
        raise InputError(
            f"{quoted(digits)} is not a number from 0 to the supported limit of {MAX_DEGREE}",
            NOTATIONS,
        )
    return int(digits)


def from_distinct_exponents(exponents: Sequence[int]) -> int:
    if any(exponent < 0 for exponent in exponents):
        raise InputError("the polynomial has a negative exponent", NOTATIONS)
    if (highest := max(exponents, default=0)) > MAX_DEGREE:
        check_degree(highest)  # before an integer of that many bits is built
    for exponent, count in Counter(exponents).items():
        if count > 1:
            times = "twice" if count == 2 else f"{count} times"
            raise InputError(
                f"exponent {exponent} appears {times}", f"Give each term once.\n{NOTATIONS}"
            )
    return poly.from_exponents(exponents)


def _other_conventions(bits: int) -> str:
    """Advice for bits that are no field polynomial, but may abbreviate one."""
    width = bits.bit_length()
    mirrored = 1 << width | int(f"{bits:b}"[::-1], 2)
    if not bits & 1:
        if not poly.is_irreducible(mirrored):
            return ""
        return f"It looks like the bit-reversed form of {_listed(mirrored)}; if so, write that."
    completions = [1 << m | bits for m in _USUAL_DEGREES if m >= width]
    return "\n".join(
        [
            f"These bits have degree {width - 1}. The top bit, z^m, may be missing: add it.",
            *(
                f"With m = {poly.degree(modulus)} it is {_listed(modulus)}."
                for modulus in completions
                if poly.is_irreducible(modulus)
            ),
        ]
    )


def _listed(modulus: int) -> str:
    return ",".join(map(str, poly.exponents(modulus)))
