"""What code is generated for."""

from dataclasses import dataclass

from gentune.reference import poly
from gentune.reference.curve import Curve
from gentune.reference.edwards import Edwards
from gentune.reference.field import Field
from gentune.reference.program import Program
from gentune.reference.weakness import weaknesses


@dataclass(frozen=True)
class Target:
    """A field, or a curve over it. The name may be any text that a user chose."""

    name: str
    field: Field
    curve: Curve | None = None
    aliases: tuple[str, ...] = ()
    oid: str = ""
    source: str = ""
    is_standard: bool = False  # it has a named curve's numbers, and any OID is that curve's
    edwards: Edwards | None = None  # the form in which the curve was given, if it was that
    formulas: tuple[Program, ...] = ()  # the user's own, by name

    @property
    def field_text(self) -> str:
        return "a tower over " * (self.field != self.field.base) + poly.to_text(self.field.modulus)

    @property
    def field_size(self) -> str:
        return str(self.field.degree)

    @property
    def weaknesses(self) -> list[str]:
        """Sentences in plain ASCII. An empty list is no proof of security."""
        return weaknesses(self.curve) if self.curve else []

    @property
    def security_bits(self) -> int | None:
        """Against generic attacks on the curve."""
        return self.curve.order.bit_length() // 2 if self.curve else None


def field_name(field: Field) -> str:
    return f"gf2_{field.base.degree}" + "x2" * (field != field.base)
