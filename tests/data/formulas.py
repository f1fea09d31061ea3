"""Formulas as a user would write them."""

import gentune


@gentune.formula
def butterfly(a, b, w):
    """One step of an additive FFT. */ #error /* NAME_x ??/"""
    t = a + w * b
    return t, t + b


@gentune.formula
def chord(X1, Y1, X2, Y2, n):
    slope = (Y1 - Y2) / (X1 - X2)
    x = slope**2 + slope + X1 + X2 + n
    return x, slope * (X1 + x) + x + Y1, 1 / (slope + 3) + n.inverse()


@gentune.formula
def oddMents(int, unused, out):
    is_zero = int.is_zero() | out.is_zero()
    root = (5 * int).sqrt() + butterfly(int, out, 6)[1]
    return [
        gentune.select(is_zero, 7, out**-3),
        root,
        int,
        1,
        root,
        -out / 3,
        int**0 / out.square(3),
    ]


@gentune.formula
def lengthy(a, b, rounds=40):
    """Longer than a part, with a mask that outlives several, and two rounds of inversions."""
    is_zero, first = a.is_zero(), a
    for i in range(rounds):
        a, b = a * b + i % 4, gentune.select(is_zero, a, b.square() + first)
        b = b / a if i in (10, 30) else b
    return a * b + first * a
