"""Binary Edwards curves, and their maps (Bernstein, Lange and Rezaeian Farashahi, CHES 2008)."""

from dataclasses import dataclass

from gentune.reference.curve import Point
from gentune.reference.field import Field

EQUATION = "d1(x + y) + d2(x^2 + y^2) = xy + xy(x + y) + x^2 y^2"
WEIERSTRASS = "v^2 + uv = u^3 + au^2 + b, with a = d1^2 + d2, b = (d1^2 k)^2 and k = d1^2 + d1 + d2"
FORWARD = "u = d1 k (x + y) / D, v = d1 k (x / D + d1 + 1), with D = xy + d1 (x + y)"
BACKWARD = "x = d1 (u + k) / (u + v + c), y = d1 (u + k) / (v + c), with c = (d1^2 + d1) k"


@dataclass(frozen=True)
class Edwards:
    """It is a curve if neither d1 nor k is 0. Its neutral point is (0, 0)."""

    field: Field
    d1: int
    d2: int

    @property
    def k(self) -> int:
        return self.field.square(self.d1) ^ self.d1 ^ self.d2

    @property
    def a(self) -> int:
        return self.field.square(self.d1) ^ self.d2

    @property
    def b(self) -> int:
        return self.field.square(self.field.mul(self.field.square(self.d1), self.k))

    def contains(self, x: int, y: int) -> bool:
        mul, square = self.field.mul, self.field.square
        left = mul(self.d1, x ^ y) ^ mul(self.d2, square(x ^ y))
        return self.field.is_reduced(x | y) and left == mul(x ^ square(x), y ^ square(y))

    def to_weierstrass(self, x: int, y: int) -> Point:
        mul, scale = self.field.mul, self.field.mul(self.d1, self.k)
        if not (inverse := self.field.inv(mul(x, y) ^ mul(self.d1, x ^ y))):
            return None
        return mul(scale, mul(x ^ y, inverse)), mul(scale, mul(x, inverse) ^ self.d1 ^ 1)

    def from_weierstrass(self, point: Point) -> tuple[int, int] | None:
        """None for a point at infinity, which the curve has only if the trace of d2 is 0."""
        if point is None:
            return 0, 0
        field, (u, v) = self.field, point
        above = field.mul(self.d1, u ^ self.k)
        c = field.mul(field.square(self.d1) ^ self.d1, self.k)
        # At u = k one quotient is 0 / 0, and the equation gives d1 / d2 for it.
        x, y = (
            (above, below) if above or below else (self.d1, self.d2) for below in (u ^ v ^ c, v ^ c)
        )
        if not x[1] or not y[1]:
            return None
        return field.mul(x[0], field.inv(x[1])), field.mul(y[0], field.inv(y[1]))
