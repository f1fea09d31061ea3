"""The machines that run bundles. A new kernel needs an entry here only if none of them runs it."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from platforms.builds import HERE, bare_selftest, command, new_folder, selftest
from support.tools import missing, need, run


@dataclass(frozen=True)
class Process:
    """Runs a static Linux program, behind `runner` if there is one."""

    cc: str
    features: tuple[str, ...]  # what the CPU is known to have
    best: str  # the instruction set of its best bitsliced kernel
    runner: str = ""
    options: tuple[str, ...] = ()  # for `emit`

    def selftest(self, folder):
        runner = command(self.runner) if self.runner else []
        return run(*runner, selftest(self.cc, folder, "-static")).stdout


class Node(Process):
    def selftest(self, folder):
        need("wasm-ld")
        flags = "-Wl,--no-entry,--export=selftest,--allow-undefined"
        program = bare_selftest(self.cc, folder, flags)
        return run(need("node"), HERE / "run_wasm.js", program).stdout


@dataclass(frozen=True)
class Bochs(Process):
    """A whole emulated Tiger Lake, with no operating system."""

    xcr0: int = 0xE7

    def selftest(self, folder):
        files, home = HERE / "bochs", new_folder()
        boot = f"-DXCR0={self.xcr0}", files / "boot.S"
        layout = "-static", "-fuse-ld=lld", "-T", files / "memory.ld"
        program = bare_selftest(self.cc, _for_bochs(folder), *boot, *layout)
        image = b""
        for section in (".boot", ".program"):
            run(need("llvm-objcopy"), "-O", "binary", "-j", section, program, home / "section")
            image += (home / "section").read_bytes()
        (home / "disk.img").write_bytes(image.ljust(16 * 16 * 63 * 512, b"\0"))
        (home / "commands").write_text("continue\nquit\n")  # for the debugger, where it starts
        bochs = [need("bochs"), "-q", "-f", files / "bochsrc", "-rc", "commands"]
        # Bochs ends with status 1 even when all is well, so the program prints its own.
        environment = {"TERM": "vt100", "PATH": "/usr/bin:/bin"}
        done = run(*bochs, status=1, cwd=home, env=environment, input="", timeout=3600)
        log = (home / "bochs.log").read_text()
        assert "exit status 0" in done.stdout, done.stdout + log[-2000:]
        return done.stdout


@cache
def _for_bochs(folder):
    """Bochs 2.7 inverts every bit of GFNI's affine instruction, whose constant can undo that."""
    done = subprocess.run([need("bochs"), "--help"], capture_output=True, text=True, check=False)
    if "Emulator 2.7" not in done.stdout + done.stderr:
        return folder
    copy = Path(shutil.copytree(folder, new_folder() / "bundle"))
    for path in copy.glob("*gfni.c"):
        path.write_text(path.read_text().replace("affineqb {$0,", "affineqb {$255,"))
    return copy


def native():
    cpuinfo = Path("/proc/cpuinfo")
    if not cpuinfo.exists():
        missing("Linux's list of CPU features")
    flags = set(re.findall(r"\w+", cpuinfo.read_text()))
    names = {"avx512f": "avx512", "pclmulqdq": "pclmul", "vpclmulqdq": "vpclmul"}
    features = {names.get(flag, flag) for flag in flags}
    ranking = {"avx512": "avx512", "avx2": "avx2", "sse2": "sse2", "sha3": "neon-sha3"}
    best = next((isa for feature, isa in ranking.items() if feature in features), "neon")
    return Process(X86 if "sse2" in features else ARM64, tuple(features), best)


def clang(target, flags=""):
    return f"clang -O2 --target={target} {flags}".strip()


X86 = clang("x86_64-linux-gnu")
ARM64 = clang("aarch64-linux-gnu")
RISCV = "riscv64-linux-gnu"
WESTMERE = ("ssse3", "pclmul")
HASWELL = (*WESTMERE, "avx2")
TIGER_LAKE = (*HASWELL, "vpclmul", "avx512", "avx512bw", "gfni")
SIMDE = (
    "clang -O1 -w -DT_NO_PINS -DT_SPLITS_IMMINTRIN=0 '-DT_CPU_FEATURES()=~0U'"
    " -DT_BUILDS_GFNI=0 -DT_BUILDS_AVX512BW=0"  # Bochs runs those
    f" -I '{HERE / 'simde'}'"
)
ONLY_AVX512 = ("--isa", "avx512")
AVX512_OFF = Bochs(X86, (*HASWELL, "vpclmul", "gfni"), "avx2", xcr0=0x07)

MACHINES = {
    "nehalem": Process(X86, ("ssse3",), "sse2", "qemu-x86_64 -cpu Nehalem"),
    "westmere": Process(X86, WESTMERE, "sse2", "qemu-x86_64 -cpu Westmere"),
    "haswell": Process(X86, HASWELL, "avx2", "qemu-x86_64 -cpu Haswell"),
    "avx512-source": Process(SIMDE, TIGER_LAKE, "avx512", options=ONLY_AVX512),
    "avx512-code": Bochs(X86, TIGER_LAKE, "avx512", options=ONLY_AVX512),
    "cortex-a53": Process(ARM64, ("pmull",), "neon", "qemu-aarch64 -cpu cortex-a53"),
    "arm-sha3": Process(ARM64, ("pmull", "sha3"), "neon-sha3", "qemu-aarch64 -cpu max"),
    "arm32": Process(clang("arm-linux-gnueabihf", "-mfpu=vfpv3-d16"), (), "portable32", "qemu-arm"),
    "arm32-neon": Process(
        clang("arm-linux-gnueabihf", "-mfpu=neon -mthumb"), (), "neon", "qemu-arm"
    ),
    "riscv64": Process(clang(RISCV), (), "portable", "qemu-riscv64"),
    "riscv64-zbc": Process(
        clang(RISCV, "-march=rv64gc_zbc"), (), "portable", "qemu-riscv64 -cpu rv64,zbc=true"
    ),
    "s390x": Process(clang("s390x-linux-gnu"), (), "portable", "qemu-s390x"),
    "wasm": Node(clang("wasm32"), (), "portable"),
    "wasm-simd": Node(clang("wasm32", "-msimd128"), (), "wasm"),
}
