"""What code is generated for."""

from dataclasses import dataclass
from typing import ClassVar

from gentune.reference import poly
from gentune.reference.curve import Curve
from gentune.reference.field import Field


@dataclass(frozen=True)
class Target:
    """A field, or a curve over it. The name may be any text that a user chose."""

    name: str
    field: Field
    curve: Curve | None = None
    aliases: tuple[str, ...] = ()
    oid: str = ""
    source: str = ""

    family: ClassVar[str] = "binary"

    @property
    def field_text(self) -> str:
        return "a tower over " * (self.field != self.field.base) + poly.to_text(self.field.modulus)

    @property
    def security_bits(self) -> int | None:
        """Against generic attacks on the curve."""
        return self.curve.order.bit_length() // 2 if self.curve else None


def field_name(field: Field) -> str:
    return f"gf2_{field.base.degree}" + "x2" * (field != field.base)
