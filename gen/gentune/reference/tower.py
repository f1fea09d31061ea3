"""The quadratic extension of a field of odd degree, by u^2 = u + 1."""

from dataclasses import dataclass
from functools import cached_property

from gentune.reference.field import Field


@dataclass(frozen=True)
class Tower(Field):
    """The modulus is the base field's. The integer for c0 + c1*u is that of the element's bytes:
    c1 and then c0, each on a whole number of them."""

    @cached_property
    def base(self) -> Field:
        return Field(self.modulus)

    @property
    def degree(self) -> int:
        return 2 * self.base.degree

    @property
    def byte_length(self) -> int:
        return 2 * self.base.byte_length

    @cached_property
    def u(self) -> int:
        return 1 << 8 * self.base.byte_length

    def halves(self, a: int) -> tuple[int, ...]:
        return a % self.u, a // self.u

    def join(self, c0: int, c1: int) -> int:
        return c1 * self.u | c0

    def element(self, number: int) -> int:
        c1, c0 = divmod(number, 1 << self.base.degree)
        return self.join(c0, c1)

    def conjugate(self, a: int) -> int:
        """The Frobenius map that fixes the base field."""
        return a ^ a // self.u

    def reduce(self, a: int) -> int:
        return self.join(*map(self.base.reduce, self.halves(a)))

    def mul(self, a: int, b: int) -> int:
        (a0, a1), (b0, b1), mul = self.halves(a), self.halves(b), self.base.mul
        low = mul(a0, b0)
        return self.join(low ^ mul(a1, b1), low ^ mul(a0 ^ a1, b0 ^ b1))

    def square(self, a: int) -> int:
        return self.conjugate(self.join(*map(self.base.square, self.halves(a))))

    def sqrt(self, a: int) -> int:
        return self.conjugate(self.join(*map(self.base.sqrt, self.halves(a))))

    def inv(self, a: int) -> int:
        return self.mul(self.conjugate(a), self.base.inv(self.mul(a, self.conjugate(a))))

    def solve_quadratic(self, c: int) -> int | None:
        if self.trace(c):
            return None
        (c0, c1), base = self.halves(self.reduce(c)), self.base
        x1 = base.half_trace(c1)
        x1 ^= base.trace(x1 ^ c0)
        return self.join(base.half_trace(c0 ^ base.square(x1)), x1)

    @cached_property
    def trace_mask(self) -> int:
        return self.join(0, self.base.trace_mask)
