"""The wipes and NAME_STACK_BYTES cover the deepest chain of frames that a compiler builds."""

import re
from itertools import product

import pytest

from support.constant_time import ODD, bundle_of
from support.paths import CURVE_FILES
from support.stack_frames import depths

LEVELS = ("-O1", "-O2", "-O3", "-Os")
X86 = ("x86_64-linux-gnu-gcc", "clang --target=x86_64-linux-gnu")
ARM = ("aarch64-linux-gnu-gcc", "clang --target=aarch64-linux-gnu")
AROUND_BYTES = 640  # what NAME_STACK_BYTES adds to the depth of its kernel


def excesses(bundle, kernel, cc):
    """The functions that may go deeper than they promise, with both depths."""
    source = bundle / f"t_{kernel.replace('-', '_')}.c"
    routines = depths(source, cc)
    secret = max(depth for name, depth in routines.items() if "vartime" not in name)
    header = (bundle / "t.h").read_text()
    wipe = int(re.search(r"WIPE_BYTES \( \\\s+(\d+)\)", header)[1])
    stack = re.search(r"T_STACK_BYTES \(\( \\\s+(\d+)\)", header)
    spill = re.search(r"T_MIN\((\d+), T_STACK_WIPE_BYTES\)", source.read_text())
    spill = min(wipe, int(spill[1])) if spill else wipe

    found = {
        name: (depth, AROUND_BYTES + (int(stack[1]) if stack else wipe))
        for name, depth in depths(bundle / "t.c", cc, max(routines.values())).items()
    }
    for name, depth in depths(bundle / "t.c", cc, secret).items():
        if "_body" in name and "vartime" not in name:
            found[f"wipe after {name}"] = depth, wipe
    functions = (bundle / "t.c").read_text()
    for way, name in re.findall(r"t_(run_items|wipe_stack_after)\(ctx, T_ROUTINE_(\w+)", functions):
        bound = spill if way == "run_items" else min(wipe, spill + 512)
        found[f"wipe after {name}"] = routines[f"k_{name.lower()}"], bound
    return {name: both for name, both in found.items() if both[0] > both[1]}


@pytest.mark.parametrize(
    ("target", "kernel", "method", "ops"),
    [
        ("K-233", "clmul-avx2", None, ["point_mul_unchecked"]),
        (CURVE_FILES / "gls53.toml", "clmul-avx512", "xs-2dt4", ["point_mul"]),
        (CURVE_FILES / "gls53.toml", "clmul-avx512", "xs-2dt3", ["point_mul"]),
        (ODD, "clmul-avx2", None, ["point_validate"]),
        ("B-409", "clmul-pclmul-one", None, ["ecdsa_verify_vartime"]),
    ],
)
def test_the_deepest_routines_keep_their_bounds(tmp_path, target, kernel, method, ops):
    bundle = bundle_of(tmp_path, target, [kernel], method, ops)
    assert excesses(bundle, kernel, f"{X86[1]} -O2") == {}


@pytest.mark.full
@pytest.mark.parametrize(
    "kernel",
    [
        *("clmul-avx512", "clmul-avx2", "clmul-vpclmul-one", "clmul-pclmul", "clmul-portable"),
        *("clmul-pmull", "clmul-pmull-one", "clmul-neon-one"),
    ],
)
@pytest.mark.parametrize(
    "target", ["K-283", "K-409", "B-571", "c2pnb304w1", "gls254", "koblitz4_149", "gf2_1024"]
)
def test_every_function_keeps_them_at_every_level(tmp_path, target, kernel):
    bundle = bundle_of(tmp_path, target, [kernel])
    builds = map(" ".join, product(ARM if re.search("pmull|neon", kernel) else X86, LEVELS))
    assert {cc: found for cc in builds if (found := excesses(bundle, kernel, cc))} == {}


def test_a_frame_that_is_too_deep_is_seen(tmp_path):
    bundle = bundle_of(tmp_path, "gf2_64", ["clmul-portable"], ops=["field_mul"])
    source = bundle / "t_clmul_portable.c"
    deep = r"\g<0> volatile char deep[9000]; deep[first] = 0;"
    source.write_text(re.sub(r"void k_field_mul\(.*?\{", deep, source.read_text(), flags=re.DOTALL))
    assert set(excesses(bundle, "clmul-portable", f"{X86[1]} -O2")) == {
        "t_field_mul",
        "wipe after FIELD_MUL",
    }
