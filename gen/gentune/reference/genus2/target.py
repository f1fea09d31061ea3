"""A curve of genus 2 as a target."""

from dataclasses import dataclass

from gentune.reference.genus2.curves import Genus2Curve
from gentune.reference.genus2.field import PrimeField
from gentune.reference.target import Target


@dataclass(frozen=True)
class Genus2Target(Target):
    """Code that needs a binary field never gets one; docs/architecture.md lists where they part."""

    field: PrimeField  # type: ignore[assignment]
    curve: Genus2Curve  # type: ignore[assignment]

    family = "genus2"

    @property
    def field_text(self) -> str:
        return str(self.field)

    @property
    def security_bits(self) -> int:
        return round(self.curve.rho_bits)
