"""What the instructions of a trace cost. No figure from here was measured on a board."""

import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import capstone
import numpy as np

from gentune.errors import ToolError
from gentune.toolchain.process import run
from gentune.toolchain.simulation.processor import Processor, Trace

Block = Sequence[Any]  # of Capstone's instructions
_MCA = [f"llvm-mca-{version}" for version in range(25, 18, -1)]  # older ones know the A55 poorly
_MULTIPLE = ("push", "pop", "ldm", "stm", "vpush", "vpop", "vldm", "vstm")


def cost(core: str, processor: Processor, trace: Trace) -> int:
    if trace.length > len(trace.blocks):
        raise ToolError("a call is too long to simulate.", "Choose kernels of one lane.")
    architecture, count = _MODELS[core]
    reader, spans = capstone.Cs(*architecture), trace.blocks[:, :2].astype(np.int64)
    keys, order = np.unique(spans[:, 0] << 32 | spans[:, 1], return_inverse=True)
    places = (divmod(key, 1 << 32) for key in keys.tolist())
    blocks = [list(reader.disasm(processor.read(*place), place[0])) for place in places]
    jumps = int(np.count_nonzero(spans[:-1].sum(axis=1) != spans[1:, 0]))
    return count(blocks, order.tolist(), jumps)


def _instructions(blocks: Sequence[Block], order: Sequence[int], _: int) -> int:
    return int(np.bincount(order) @ list(map(len, blocks)))


def _cortex_m4(blocks: Sequence[Block], order: Sequence[int], jumps: int) -> int:
    """By the timings of Arm's manual, with no wait states."""
    return 2 * jumps + int(np.bincount(order) @ list(map(_m4_block, blocks)))


def _m4_block(block: Block) -> int:
    total, previous = 0, ""
    for instruction in block:
        name, operands = instruction.mnemonic.partition(".")[0], instruction.op_str
        if name.startswith(_MULTIPLE):
            total += 2 + operands.partition("{")[2].count(",")
        elif name in ("ldrd", "strd"):
            total += 3
        elif name.startswith(("ldr", "vldr")):
            total += 1 if previous.startswith("ldr") else 2
        else:
            total += 2 if name == "vmov" and operands.count(",") >= 2 else 1
        previous = name
    return total


def _cortex_a55(blocks: Sequence[Block], order: Sequence[int], _: int) -> int:
    """By llvm-mca, which knows no caches and no mispredicted branches."""
    if not (program := next(filter(shutil.which, _MCA), None)):
        raise ToolError("a Cortex-A55's cycles need llvm-mca-19 or later.", "Install LLVM 19.")
    texts = ["".join(f"{_without_address(x.mnemonic, x.op_str)}\n" for x in b) for b in blocks]
    flags = "-mtriple=aarch64 -mcpu=cortex-a55 -mattr=+crypto -iterations=1 -all-views=false"
    done = run(
        [program, *flags.split(), "-summary-view"], "".join(texts[i] for i in order).encode()
    )
    if not (total := re.search(r"Total Cycles: +(\d+)", done.stdout)):
        raise ToolError(f"{program} failed.", done.stderr[:500])
    return int(total[1])


def _without_address(name: str, operands: str) -> str:
    if name in ("bl", "blr", "br", "ret"):
        return "b #8"
    if name in ("adr", "adrp"):
        return f"mov {operands.partition(',')[0]}, #1"
    is_branch = re.fullmatch(r"b(\..*)?|[ct]bn?z", name)
    return f"{name} {re.sub(r'#[^#]*$', '#8', operands) if is_branch else operands}"


_RV64GC = capstone.CS_MODE_RISCV64 | capstone.CS_MODE_RISCVC
_MODELS: Mapping[str, tuple[tuple[int, int], Callable[[Sequence[Block], Sequence[int], int], int]]]
_MODELS = {
    "cortex-m4": ((capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB), _cortex_m4),
    "rv64": ((capstone.CS_ARCH_RISCV, _RV64GC), _instructions),
    "cortex-a55": ((capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM), _cortex_a55),
}
