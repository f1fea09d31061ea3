"""The field operations of each formula, and of whole multiplications as they run."""

import ctypes
import random

import pytest

from gentune.families.genus2 import jacobian, kummer
from gentune.toolchain.temporary import temporary_directory
from gentune.tracing.formula import Formula
from support.genus2 import KAT, TARGETS, multiply, prime_kernels
from support.library import Library, bundle_of, host


@pytest.mark.parametrize(
    ("name", "function", "ours", "printed"),
    [
        ("generic_p61", "double", (35, 6, 25), (36, 6, 34)),
        ("bk_p61", "double", (33, 5, 23), (36, 6, 34)),
        ("bk_p61", "add_mixed", (34, 2, 22), (37, 5, 29)),
        ("bk_p61", "add_affine", (25, 3, 23), (29, 6, 29)),
        ("bk_p61", "psi", (4, 0, 0), (4, 0, 0)),
        ("kummer_p61", "kummer_step", (16, 9, 32), None),
    ],
)
def test_each_formula_costs_no_more_than_in_table_3(name, function, ours, printed):
    module = kummer if function == "kummer_step" else jacobian
    ops = Formula(getattr(module, function)).trace(TARGETS[name]).operations()
    assert (ops["mul"] + ops["scale"], ops["square"], ops["add"] + ops["sub"]) == ours
    assert all(x <= y for x, y in zip(ours, printed or ours, strict=True))


COUNTED = ("k_double", "k_accumulate", "k_add_affine", "k_psi", "k_invert", "k_sum_entry")


def test_the_steps_of_both_tables():
    target, kernels = TARGETS["bk_p61"], prime_kernels()[:1]
    curve, files = target.curve, dict(bundle_of(target, kernels).files)
    for path, text in files.items():
        for i, name in enumerate(COUNTED):
            if (start := text.find(f" void {name}(")) >= 0:
                body = text.index("{", start) + 1
                text = f"{text[:body]} extern long calls[]; calls[{i}]++;{text[body:]}"
        files[path] = text
    with temporary_directory(files | {"calls.c": f"long calls[{len(COUNTED)}];"}) as folder:
        flags = ["-O0", "-fPIC", "-shared"]
        code = ctypes.CDLL(str(host().compiler.link([*folder.glob("*.c")], folder / "t.so", flags)))
    context = Library(target, code, kernels).contexts()[0]
    calls = (ctypes.c_long * len(COUNTED)).in_dll(code, "calls")

    def steps(function, scalars):
        calls[:] = [0] * len(COUNTED)
        assert all(multiply(context, function, [(k, curve.generator) for k in scalars]))
        return dict(zip(COUNTED, (count / len(scalars) for count in calls), strict=True))

    # Table 2 has 12 affine and 10 mixed additions, and one inversion serves both tables.
    bits = curve.jacobian_lattice.bits
    regular = dict(zip(COUNTED, (bits - 1, 10 + 2 * bits, 12, 8, 2, 22), strict=True))
    for k in (1, random.Random(1).randrange(curve.order)):
        assert steps("point_mul_unchecked", [k]) == regular

    eigenvalue = int(KAT["bk_p61"]["eigenvalue"])
    patterns = [
        sum((-1) ** (pattern >> i) * eigenvalue**i for i in range(8)) % curve.order
        for pattern in range(128)  # the other half are their negatives
    ]
    saved = steps("point_mul", patterns)["k_sum_entry"]
    saved -= steps("point_mul_vartime", patterns)["k_sum_entry"]
    # Algorithm 3 as printed saves 8.36: it misses entries 14 and 30 where the signs alternate.
    assert saved == 8.5625
