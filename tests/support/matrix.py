"""A small target of each family, with every function, compiled once for all tests that call it."""

from functools import cache

from gentune.families.registry import family_of
from gentune.formats.curves.target import load_target
from support.gls import toy_gls
from support.library import Context, build, kernels_for, main_kernels
from support.paths import CURVE_FILES

TARGETS = {
    "field": load_target("0x201b"),
    "weierstrass": load_target("sect113r1"),
    "koblitz": load_target(str(CURVE_FILES / "koblitz17.toml")),
    "gls": toy_gls("m5"),
    "genus2": load_target("bk_p61"),
}
# These add only methods and routines to what every kernel runs for another family.
ON_MAIN_KERNELS = ("koblitz", "gls")


def operations(family):
    """Those on long rows have nothing of a curve in them."""
    return [x for x in family_of(TARGETS[family]).operations if family == "field" or not x.is_bulk]


def library(family, every_kernel=False):
    kernels = kernels_for(TARGETS[family])
    if family in ON_MAIN_KERNELS and not every_kernel:
        kernels = main_kernels()
    ops = (op.name for op in operations(family))
    return _built(TARGETS[family], tuple(kernels), tuple(ops))


_built = cache(build)


def main_contexts(family):
    """The kernels that users get for long and for short calls, and the default."""
    built = library(family)
    narrow = [name for name in built.kernels if name.endswith("-one")][:1]
    return [Context(built, kernel) for kernel in (*main_kernels(), *narrow, None)]
