"""The kinds of desktop, server and phone CPU since about 2015, and cores to simulate."""

from typing import NamedTuple

from gentune.isa.records import Cpu

_HASWELL = "ssse3", "pclmul", "avx2"
_SKYLAKE_X = *_HASWELL, "avx512", "avx512bw"
CPUS = (
    Cpu("goldmont", "x86-64", ("ssse3", "pclmul")),  # Atoms, and Pentiums without AVX
    Cpu("haswell", "x86-64", _HASWELL),  # to Comet Lake and Zen 2
    Cpu("zen3", "x86-64", (*_HASWELL, "vpclmul")),
    Cpu("alderlake", "x86-64", (*_HASWELL, "vpclmul", "gfni")),
    Cpu("skylake-x", "x86-64", _SKYLAKE_X),  # and Cascade Lake
    Cpu("icelake", "x86-64", (*_SKYLAKE_X, "vpclmul", "gfni")),  # and Zen 4
    Cpu("armv8", "Arm", (), trusts_mul64=False),  # Raspberry Pi 3 and 4
    Cpu("armv8-pmull", "Arm", ("pmull",), trusts_mul64=False),  # Graviton 2, and most phones
    Cpu("armv8-sha3", "Arm", ("pmull", "sha3"), trusts_mul64=False),  # Apple M1, Graviton 3
)


class Core(NamedTuple):
    name: str
    architecture: str
    elf_machine: str
    flags: str  # for clang
    unit: str = "cycles"  # what its figures count


_M4 = "--target=thumbv7em-none-eabi -mcpu=cortex-m4 -mfloat-abi=softfp -mfpu=fpv4-sp-d16"
_RV64 = "--target=riscv64-unknown-elf -march=rv64gc -mno-relax"
CORES = {
    core.name: core
    for core in (
        Core("cortex-m4", "32-bit Arm, in Thumb", "EM_ARM", _M4),
        Core("rv64", "RISC-V", "EM_RISCV", _RV64, "instructions"),
        Core(
            "cortex-a55", "64-bit Arm", "EM_AARCH64", "--target=aarch64-none-elf -march=armv8-a+aes"
        ),
    )
}
