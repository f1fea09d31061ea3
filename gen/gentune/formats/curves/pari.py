"""Has PARI/GP count a curve's points."""

import re
import shutil
import subprocess

from gentune.errors import InputError, ToolError
from gentune.reference import poly
from gentune.reference.field import Field
from gentune.reference.primes import is_prime

_SECONDS = 600
_COMMAND = ("gp", "-q", "-f", "-D", "parisizemax=2G")
_FACTORED_BITS = 160  # above which only small factors are taken out


def counted_order(field: Field, a: int, b: int) -> tuple[int, int]:
    """The largest prime that divides the count, and its cofactor. The caller must check them."""
    script = _script(field, a, b)
    command = f"echo '{script}' | {' '.join(_COMMAND)}"
    if not shutil.which(_COMMAND[0]):
        raise InputError(
            "the key order is missing, and PARI/GP, which would count the points, is not installed",
            "Install it (pari-gp). Or run this where it is, and add the lines that it prints:\n"
            + command,
        )
    try:
        done = subprocess.run(
            _COMMAND, input=script, capture_output=True, text=True, timeout=_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        done = None
    found = done and re.search(r"order = 0x(\w+)\s+cofactor = 0x(\w+)", done.stdout)
    if not found:
        raise ToolError("PARI/GP did not count the curve's points.", f"To see why, run:\n{command}")
    order, cofactor = int(found[1], 16), int(found[2], 16)
    if order == 2 or not is_prime(order):
        raise InputError(
            f"the curve has {order * cofactor:#x} points, and no odd prime is left of that "
            "once its small factors are taken out",
            "Give the prime order of a subgroup as order, or choose another curve.",
        )
    return order, cofactor


def _script(field: Field, a: int, b: int) -> str:
    """It holds nothing but numbers of the user's."""

    def element(value: int) -> str:
        halves = (f"subst(Pol(binary({x:#x})),x,z)+0*z" for x in field.halves(value))
        return "+u*".join(f"ffmap(e,{x})" for x in halves) if field != field.base else next(halves)

    modulus = "+".join(f"x^{power}" for power in poly.exponents(field.modulus))
    return (
        f"z=ffgen(Mod(1,2)*({modulus}));"
        + "[u,e]=ffextend(z,x^2+x+1);" * (field != field.base)
        + f"N=ellcard(ellinit([1,{element(a)},0,0,{element(b)}]));"
        + f"n=vecmax(if(N<2^{_FACTORED_BITS},factor(N),factor(N,2^24))[,1]);"
        + 'printf("order = 0x%x%ccofactor = 0x%x%c",n,10,N/n,10)'
    )
