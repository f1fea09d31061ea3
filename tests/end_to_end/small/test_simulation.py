"""Small bundles on simulated cores: answers, traces, sizes and tuning."""

import json
import re
import shutil
from fnmatch import fnmatch

import pytest

from gentune.isa.cpus import CORES
from gentune.toolchain.compiler import find_compiler
from gentune.toolchain.simulation import traces
from gentune.toolchain.simulation.cycles import cost
from gentune.toolchain.simulation.machine import chosen_machine
from gentune.toolchain.temporary import put_files
from platforms.builds import bundle
from support.paths import CURVE_FILES, ROOT
from support.tools import gen_tune, need

FIRMWARE = "--profile=small", "--ops=keygen,ecdh,ecdsa_sign,ecdsa_verify"
FIELD = "--profile=small", "--ops=field_mul"
GCC = "arm-linux-gnueabihf-gcc -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -fno-pie -Os"
M4 = f"clang -Os {CORES['cortex-m4'].flags}"
CURVE67, GLS = (str(CURVE_FILES / name) for name in ("curve67.toml", "gls53.toml"))
pytestmark = pytest.mark.xdist_group("small")


@pytest.fixture(autouse=True)
def tools():
    need("clang"), need("ld.lld")


def check(folder, core, cc="clang -Os", status=0):
    need(cc.split()[0])
    return gen_tune("check", folder, "--simulate", core, "--cc", cc, "--strict", status=status)


@pytest.mark.parametrize(
    ("target", "options", "core", "cc", "kernel"),
    [
        (CURVE67, FIRMWARE, "cortex-m4", GCC, "thumb2"),
        (CURVE67, FIRMWARE, "cortex-m4", "clang -O2 -DT_BUILDS_THUMB2=0", "words32"),
        (CURVE67, ("--profile=small", "--table-bytes=1K"), "cortex-m4", "clang -Os", "thumb2"),
        (GLS, ("--profile=small", "--ops=group_sign,group_mul"), "rv64", "clang -Os", "portable"),
        ("gf2_163", FIELD, "cortex-a55", "clang -march=armv8-a", "neon-one"),
    ],
)
def test_check_runs_the_one_kernel_that_is_built(target, options, core, cc, kernel):
    lines = check(bundle(target, *options), core, cc).stdout.splitlines()
    assert [line for line in lines if "passed" in line] == [
        f"clmul-{kernel}: passed the known answers"
    ]
    assert f"clmul-{kernel}: no secret branch or address, by traces on a simulated {core}" in lines
    (taken, bound) = re.findall(r"took ([\d,]+) bytes .* allows ([\d,]+)", "\n".join(lines))[0]
    assert "ecdsa" not in options[1] or int(taken.replace(",", "")) > 0.7 * int(
        bound.replace(",", "")
    )


def planted(folder, file, old, new):
    shutil.copytree(bundle("gf2_163", *FIELD, "--kernels=clmul-thumb2"), folder, dirs_exist_ok=True)
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new, 1))
    return folder


@pytest.mark.parametrize(
    "leak",
    ["if (a->v[0] & 1) { sink[0] = 1; }", "sink[a->v[0] & 1] = 1;"],
    ids=["branch", "address"],
)
def test_a_planted_leak_parts_the_traces(tmp_path, leak):
    call = "k_words_mul(r->v, a->v, b->v);"
    planted(tmp_path, "t_clmul_thumb2.c", call, f"static volatile char sink[2]; {leak} {call}")
    errors = check(tmp_path, "cortex-m4", status=1).stderr
    assert "field_mul is not constant-time" in errors and "part in k_mul" in errors


def test_a_stack_beyond_its_bound_fails(tmp_path):
    planted(tmp_path, "t.h", "640 : 256", "0 : -512")
    assert (
        "bytes of stack, where the header allows" in check(tmp_path, "cortex-m4", status=1).stderr
    )


@pytest.mark.parametrize(
    ("target", "options", "core", "cc"),
    [
        ("K-163", FIRMWARE, "cortex-m4", "clang -Os"),
        ("gls254", ("--profile=small", "--ops=group_sign"), "cortex-m4", "clang -Os"),
        *(
            pytest.param(
                target, ("--profile=small",), core, f"clang {level}", marks=pytest.mark.full
            )
            for target in ("K-233", "B-571", "gls254")
            for core in CORES
            for level in ("-O1", "-O3", "-Os")
        ),
    ],
)
def test_the_wipe_reaches_deeper_than_the_work(tmp_path, target, options, core, cc):
    shutil.copytree(bundle(target, *options), tmp_path, dirs_exist_ok=True)
    header = (tmp_path / "t.h").read_text()
    header = header.replace(
        "define T_STACK_WIPE_BYTES", "define T_STACK_WIPE_BYTES 16\n#define WIPE"
    )
    (tmp_path / "t.h").write_text(re.sub("(define T_STACK_BYTES) .*", r"\1 WIPE", header))
    *_, stack = traces.verdicts(tmp_path, chosen_machine(cc, None, core), lambda _: None)
    assert stack.outcome.value == "passed", stack.reason


def test_the_thumb_product_bears_every_carry(tmp_path):
    """Its sums of parts come nearest to overflowing where whole parts are set."""
    shutil.copytree(
        bundle("gf2_32", *FIELD, "--kernels=clmul-thumb2"), tmp_path, dirs_exist_ok=True
    )
    main = """#include "t.h"
        static uint32_t x = 1;
        static uint32_t dense(int i) {
            x = x * 1664525 + 1013904223;
            return 0x11111111U * (i & 15) | (i & 16 ? ~(x & x << 7 & x >> 9 & x << 13) : 0);
        }
        int main(void) {
            static uint8_t memory[T_CONTEXT_BYTES];
            t_context *ctx = t_context_init(memory, sizeof memory, "clmul-thumb2");
            for (int i = 0; i < 4096; i++) {
                uint32_t a = dense(i), b = dense(i >> 5), r, right = 0;
                for (int bit = 31; bit >= 0; bit--) {
                    right = right << 1 ^ (right >> 31 ? TAIL : 0) ^ (b >> bit & 1 ? a : 0);
                }
                a = __builtin_bswap32(a), b = __builtin_bswap32(b);
                t_field_mul(ctx, (uint8_t *)&r, (uint8_t *)&a, (uint8_t *)&b, 1);
                if (r != __builtin_bswap32(right)) return 1;
            }
            return 7;
        }"""
    modulus = json.loads((tmp_path / "plan.json").read_text())["target"]["modulus"]
    put_files(tmp_path, {"main.c": main.replace("TAIL", str(sum(1 << e for e in modulus[1:])))})
    machine = chosen_machine(None, None, "cortex-m4")
    program = machine.compiler.link(sorted(tmp_path.glob("*.c")), tmp_path / "main")
    assert machine.run(program).returncode == 7


def test_cycles_follow_the_manual(tmp_path):
    code = "push {r4,lr}; ldr r0,[sp]; ldr r1,[sp]; movs r4,#3; 1: subs r4,#1; bne 1b; pop {r4,pc}"
    put_files(
        tmp_path, {"main.c": f'__attribute__((naked)) int main(void) {{ __asm__("{code}"); }}'}
    )
    machine = chosen_machine(None, None, "cortex-m4")
    processor = machine.load(machine.compiler.link([tmp_path / "main.c"], tmp_path / "main"))
    trace = processor.trace("main")
    assert cost("cortex-m4", processor, trace) == 3 + (2 + 1) + 1 + 3 * 2 + 2 * 2 + 3
    assert trace.stack_bytes == 8


@pytest.mark.parametrize(
    "cc",
    [
        M4,
        "clang -Oz --target=thumbv6m-none-eabi",
        "clang -Oz --target=riscv32-none-elf -march=rv32i",
        "arm-linux-gnueabihf-gcc -Os -mcpu=cortex-m0 -mthumb -mfloat-abi=soft -ffreestanding",
    ],
)
def test_the_manual_names_every_symbol_that_a_link_needs(cc):
    need(cc.split()[0])
    folder = bundle("K-163", *FIRMWARE, "--method=tau")
    sizes = json.loads(gen_tune("size", folder, "--cc", cc, "--json").stdout)
    named = re.findall(r"`(\w+\*?)`", (ROOT / "docs" / "microcontrollers.md").read_text())
    unnamed = [x for x in sizes["needs"] if not any(fnmatch(x.rstrip("48"), y) for y in named)]
    assert sizes["needs"] and unnamed == []


def test_size_agrees_with_a_link(tmp_path):
    folder = bundle("K-163", *FIRMWARE)
    sizes = json.loads(gen_tune("size", folder, "--cc", M4, "--json").stdout)
    assert sizes["flash"] < 20_000 and sizes["context"] + sizes["stack"] < 4_000

    from elftools.elf.elffile import ELFFile

    compiler = find_compiler(f"{M4} -ffunction-sections -fdata-sections")
    objects = compiler.compile(sorted(folder.glob("*.c")), tmp_path)
    kept = re.findall(r"\b(t_\w+)\(", (folder / "t.h").read_text())
    flags = ["-nostdlib", "-fuse-ld=lld", "-Wl,--gc-sections,--unresolved-symbols=ignore-all"]
    image = compiler.link(objects, tmp_path / "image", [*flags, *(f"-Wl,-u,{x}" for x in kept)])
    with image.open("rb") as file:
        sections = [x for x in ELFFile(file).iter_sections() if x.name in (".text", ".rodata")]
        assert sum(x["sh_size"] for x in sections) == pytest.approx(sizes["flash"], rel=0.02)


def test_size_warns_of_a_build_that_is_not_optimised_and_refuses_other_objects():
    folder = bundle("gf2_163", *FIELD, "--single-header")
    done = gen_tune("size", folder, "--cc", f"{M4} -O0")
    assert "optimised" in done.stderr and re.search(r"flash +[\d,]{5}", done.stdout)
    windows = "clang --target=i686-pc-windows-msvc"
    assert "not ELF" in gen_tune("size", folder, "--cc", windows, status=1).stderr


def test_tuning_and_counting_say_that_they_are_simulated(tmp_path):
    done = gen_tune("tune", "gf2_67", "--simulate=rv64", "--budget=8", "-o", tmp_path, *FIELD[1:])
    assert "counted the instructions" in done.stdout and "simulated rv64" in done.stdout
    plan = json.loads((tmp_path / "plan.json").read_text())
    (entry,) = plan["kernels"].values()
    assert (plan["version"], entry["origin"], entry["cpu"]) == (2, "simulated", "rv64")
    assert "1 simulated on rv64" in gen_tune("emit", tmp_path / "plan.json", "-o", tmp_path).stdout

    printed = gen_tune("bench", tmp_path / "plan.json", "--simulate=rv64", "--json").stdout
    (found,) = json.loads(printed)["benchmarks"]
    assert (found["cpu"], found["simulated"]) == ("a simulated rv64", "instructions")
    assert [(x["operation"], x["cycles"] % 1, x["noise"]) for x in found["figures"]] == [
        ("field_mul", 0, 0)
    ]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("--simulate z80", 2, "choose from cortex-m4"),
        ("--simulate rv64 --runner true", 2, "--runner"),
        ("--simulate rv64 --routing", 2, "--routing"),
        ("--simulate rv64 --cc gcc", 1, "another core"),
        ("--profile tiny", 2, "choose from speed, small"),
    ],
)
def test_what_cannot_be_simulated_is_refused(words, status, cause):
    assert cause in gen_tune("bench", "0x11b", *words.split(), status=status).stderr
