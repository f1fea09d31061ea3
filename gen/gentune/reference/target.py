"""What code is generated for."""

from dataclasses import dataclass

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


def field_name(field: Field) -> str:
    return f"gf2_{field.base.degree}" + "x2" * (field != field.base)
