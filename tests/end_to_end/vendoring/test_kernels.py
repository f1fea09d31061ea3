"""--kernels"""

import pytest

from gentune.backends.kernels import KERNELS, SMALL_FIELD_KERNELS
from gentune.codegen.selection import planned_kernels
from gentune.families.registry import family_of
from gentune.formats.plan import read_plan
from gentune.formats.shipped import complete_plan
from gentune.isa.cpus import CPUS
from gentune.plan import Plan
from gentune.toolchain.selftest import run_selftest
from support.library import host, native_kernels
from support.paths import CURVE_FILES
from support.tools import contents, gen_tune
from support.vendoring import emit


def kernels_of(bundle):
    names = [kernel.name for kernel in planned_kernels(read_plan(bundle / "plan.json"))]
    assert names == [
        n for n, k in SMALL_FIELD_KERNELS.items() if [*bundle.glob(f"*_{k.identifier}.c")]
    ]
    return names


def test_named_kernels_are_all_that_a_bundle_has(tmp_path):
    bundle = emit("0x11b", tmp_path / "a", "--kernels=CLMUL-portable", "--kernels=bitsliced-neon")
    assert kernels_of(bundle) == ["bitsliced-neon", "clmul-portable"]
    assert contents(emit(bundle / "plan.json", tmp_path / "b")) == contents(bundle)
    assert "clmul-portable" in run_selftest(bundle, host())
    assert kernels_of(emit(bundle / "plan.json", bundle, "--kernels=all")) == [*SMALL_FIELD_KERNELS]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--kernels=clmul-avx"], "Did you mean clmul-avx2"),
        (["--kernels=prime-portable"], "no kernel of 'gf2_8'"),
        (["--kernels=clmul-avx2", "--isa=neon"], "leaves out clmul-avx2"),
    ],
)
def test_a_wrong_name_is_refused(tmp_path, options, said):
    assert said in gen_tune("emit", "0x11b", *options, "-o", tmp_path, status=2).stderr


def test_lean_stays_within_a_tenth_on_every_common_cpu(tmp_path):
    bundle = emit("B-163", tmp_path, "--kernels=lean", "--ops=public_key")
    lean = [KERNELS[name] for name in kernels_of(bundle)]
    assert len(lean) < 0.6 * len(KERNELS) and KERNELS["clmul-portable32"] in lean
    plan = complete_plan(Plan(read_plan(bundle / "plan.json").target, {}), KERNELS.values())
    costs = family_of(plan.target).costs(plan, [*KERNELS.values()], ["fixed_base"], "big")

    def cycles(kernels, cpu, n):
        usable = (kernel for kernel in kernels if cpu.may_choose(kernel.isa))
        return min(costs[k][0].call + costs[k][0].block * -(-n // k.lanes) for k in usable)

    for cpu in CPUS:
        for n in (1, 512):
            assert cycles(lean, cpu, n) <= 1.1 * cycles(KERNELS.values(), cpu, n), (cpu.name, n)


def test_lean_keeps_an_instruction_set_that_was_asked_for(tmp_path):
    names = kernels_of(emit("0x11b", tmp_path, "--kernels=lean", "--isa=wasm,neon"))
    assert "bitsliced-wasm" in names and "bitsliced-avx2" not in names


def test_tune_times_and_keeps_only_the_named_kernels(tmp_path):
    foreign = next(name for name in KERNELS if name not in native_kernels())
    options = "0x13", "--budget=1", "--ops=field_mul", "-o", tmp_path
    assert "runs none" in gen_tune("tune", *options, f"--kernels={foreign}", status=2).stderr
    gen_tune("tune", *options, f"--kernels=clmul-portable,{foreign}")
    entries = read_plan(tmp_path / "plan.json").kernels
    assert {name: entry.is_tuned for name, entry in entries.items()} == {
        "clmul-portable": True,
        foreign: False,
    }
    assert set(kernels_of(tmp_path)) == set(entries)


@pytest.mark.parametrize("options", [(), ("--profile=small",)])
def test_shuffle_kernels_keep_a_fallback(tmp_path, options):
    names = kernels_of(emit("0x13", tmp_path, "--backend=shuffle", "--ops=field_scale", *options))
    assert {"bitsliced-portable", "shuffle-neon"} <= set(names)


def test_a_curve_takes_a_fields_plan_without_its_shuffle_kernels(tmp_path):
    field = emit("0x201b", tmp_path / "a", "--isa=sse2", "--ops=field_mul") / "plan.json"
    curve, options = CURVE_FILES / "curve13.toml", ("--isa=sse2", "--ops=field_mul")
    names = kernels_of(emit(curve, tmp_path / "b", f"--plan={field}", *options))
    assert "bitsliced-sse2" in names and "shuffle-ssse3" not in names
    assert "up to 16" in gen_tune("emit", curve, "--isa=gfni", "-o", tmp_path, status=2).stderr


def test_a_tuned_small_bundle_keeps_a_fallback(tmp_path):
    gen_tune("tune", "gf2_17", "--profile=small", "--budget=1", "--ops=field_mul", "-o", tmp_path)
    assert "clmul-portable32" in kernels_of(tmp_path)


def test_all_may_come_with_a_function_that_is_not_usual(tmp_path):
    options = "--kernels=clmul-portable", "--ops=all,field_dot", "--prefix=t"
    header = (emit(CURVE_FILES / "curve13.toml", tmp_path, *options) / "t.h").read_text()
    assert all(f"T_HAS_{x} " in header for x in ("FIELD_DOT", "ECDH", "SIGNATURE_TO_DER"))
