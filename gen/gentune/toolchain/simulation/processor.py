"""A program in Unicorn, whose functions can be called and traced."""

import bisect
import ctypes
import io
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import unicorn
from elftools.elf.elffile import ELFFile
from numpy.typing import NDArray
from unicorn import arm64_const, arm_const, riscv_const
from unicorn.unicorn_py3.unicorn import uclib

from gentune.codegen.render import runtime
from gentune.errors import ToolError
from gentune.toolchain.compiler import find_compiler
from gentune.toolchain.process import Timeout, patience
from gentune.toolchain.temporary import temporary_directory

_MEMORY_BYTES, _STACK_BYTES = 96 << 20, 1 << 18
_RETURN = _MEMORY_BYTES - 4096  # where calls end; the stack lies below it
_PAINT = b"\xa5"
_MOST_BLOCKS = 1 << 24


class _Architecture(NamedTuple):
    engine: tuple[int, int]
    model: int | None
    arguments: tuple[int, int]  # registers; the first also takes the result
    stack: int
    link: int
    settings: dict[int, int]  # that turn on the floating-point and vector registers


_ARCHITECTURES = {
    "EM_ARM": _Architecture(
        (unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB),
        arm_const.UC_CPU_ARM_CORTEX_A15,  # it runs all that a program for an M4 has
        (arm_const.UC_ARM_REG_R0, arm_const.UC_ARM_REG_R1),
        *(arm_const.UC_ARM_REG_SP, arm_const.UC_ARM_REG_LR),
        {arm_const.UC_ARM_REG_C1_C0_2: 0xF << 20, arm_const.UC_ARM_REG_FPEXC: 1 << 30},
    ),
    "EM_RISCV": _Architecture(
        (unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV64),
        None,
        (riscv_const.UC_RISCV_REG_A0, riscv_const.UC_RISCV_REG_A1),
        *(riscv_const.UC_RISCV_REG_SP, riscv_const.UC_RISCV_REG_RA),
        {riscv_const.UC_RISCV_REG_MSTATUS: 1 << 13},
    ),
    "EM_AARCH64": _Architecture(
        (unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM),
        arm64_const.UC_CPU_ARM64_MAX,
        (arm64_const.UC_ARM64_REG_X0, arm64_const.UC_ARM64_REG_X1),
        *(arm64_const.UC_ARM64_REG_SP, arm64_const.UC_ARM64_REG_LR),
        {arm64_const.UC_ARM64_REG_CPACR_EL1: 3 << 20},
    ),
}


class _Log(ctypes.Structure):
    """`trace` of runtime/harness/simulation/tracer.c."""

    _fields_ = (*((x, ctypes.c_uint64) for x in ("hash", "count", "room")), ("at", ctypes.c_void_p))


class Trace(NamedTuple):
    hash: int  # of the addresses of all instructions and, if they were watched, all accesses
    length: int  # in blocks
    blocks: NDArray[np.uint32]  # rows of an address, a length and the hash so far; the first ones
    stack_bytes: int


class Processor:
    def __init__(self, program: Path, machine: str) -> None:
        """`machine` is ELF's name for the architecture that the program must be for."""
        image = ELFFile(io.BytesIO(program.read_bytes()))
        if image["e_machine"] != machine:
            raise ToolError("the compiler builds for another core.", "Change or drop --cc.")
        self._own = own = _ARCHITECTURES[machine]
        self._cpu = unicorn.Uc(*own.engine)
        if own.model is not None:
            self._cpu.ctl_set_cpu_model(own.model)
        for register, value in own.settings.items():
            self._cpu.reg_write(register, value)
        self._cpu.mem_map(0, _MEMORY_BYTES)
        for segment in image.iter_segments("PT_LOAD"):
            self._cpu.mem_write(segment["p_vaddr"], segment.data())
        symbols = list(image.get_section_by_name(".symtab").iter_symbols())
        self.addresses: dict[str, int] = {x.name: x["st_value"] for x in symbols}
        functions = (x for x in symbols if x["st_info"]["type"] == "STT_FUNC")
        self._functions = sorted((x["st_value"] & ~1, x.name) for x in functions)
        if "__global_pointer$" in self.addresses:
            self._cpu.reg_write(riscv_const.UC_RISCV_REG_GP, self.addresses["__global_pointer$"])

    def call(self, function: str, *arguments: int) -> int:
        """Returns the low 32 bits of its result."""
        cpu, own, start = self._cpu, self._own, self.addresses[function]
        for register, value in zip(own.arguments, arguments, strict=False):
            cpu.reg_write(register, value)
        cpu.reg_write(own.stack, _RETURN)
        cpu.reg_write(own.link, _RETURN | start & 1)  # the low bit stands for Thumb
        try:
            cpu.emu_start(start, _RETURN, int(1e6 * min(patience(), 1e6)))
        except unicorn.UcError as error:
            raise ToolError(
                f"the simulated core stopped: {error}.", "Check that --cc builds for that core."
            ) from None
        if cpu.query(unicorn.UC_QUERY_TIMEOUT):
            raise Timeout(
                f"the simulation did not end within {patience():.0f} s, and was stopped.",
                "Keep fewer kernels or functions, or set GENTUNE_TIMEOUT for more seconds.",
            )
        return int(cpu.reg_read(own.arguments[0])) & 0xFFFFFFFF

    def trace(self, function: str, with_accesses: bool = False) -> Trace:
        blocks = np.zeros((_MOST_BLOCKS, 3), np.uint32)
        log = _Log(0, 0, len(blocks), blocks.ctypes.data)
        hooks = [self._hook(unicorn.UC_HOOK_BLOCK, _tracer().on_block, log)]
        if with_accesses:
            kinds = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
            hooks.append(self._hook(kinds, _tracer().on_access, log))
        self._cpu.ctl_flush_tb()  # code that was translated before has no hooks
        self._cpu.mem_write(_RETURN - _STACK_BYTES, _PAINT * _STACK_BYTES)
        self.call(function)
        for hook in hooks:
            uclib.uc_hook_del(self._cpu._uch, hook)
        stack = self.read(_RETURN - _STACK_BYTES, _STACK_BYTES).lstrip(_PAINT)
        return Trace(log.hash, log.count, blocks[: log.count], len(stack))

    def _hook(self, kinds: int, callback: Any, log: _Log) -> ctypes.c_size_t:
        """Unicorn's own method takes only Python's functions."""
        hook, everywhere = ctypes.c_size_t(), (ctypes.c_uint64(1), ctypes.c_uint64(0))
        status = uclib.uc_hook_add(
            self._cpu._uch, ctypes.byref(hook), kinds, callback, ctypes.byref(log), *everywhere
        )
        assert status == unicorn.UC_ERR_OK
        return hook

    def read(self, address: int, count: int) -> bytes:
        return bytes(self._cpu.mem_read(address, count))

    def text(self, address: int, most: int = 256) -> str:
        return self.read(address, most).partition(b"\0")[0].decode(errors="replace")

    def function_at(self, address: int) -> str:
        return str(self._functions[bisect.bisect(self._functions, (address + 1, "")) - 1][1])


@cache
def _tracer() -> ctypes.CDLL:
    with temporary_directory({"tracer.c": runtime("harness/simulation/tracer.c")}) as folder:
        path = find_compiler().link(
            [folder / "tracer.c"], folder / "tracer.so", ["-shared", "-fPIC"]
        )
        try:
            return ctypes.CDLL(str(path))
        except OSError as error:
            raise ToolError(
                f"the simulator's tracer cannot be loaded: {error}.",
                "CC must build for this machine. Name the core's compiler with --cc.",
            ) from None
