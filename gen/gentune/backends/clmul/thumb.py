"""Writes a program with products as Thumb-2 assembly, in registers that it allocates itself.

A product of words is 16 integer ones, of operands with three holes after each bit. Up to 15 terms
can meet in one place before its carries reach the next, so `umlal` adds two products at a time
(Pornin, "Faster Complete Formulas for the GLS254 Binary Curve", section 7).
"""

from collections.abc import Iterator, Sequence

from gentune.backends.clmul.stages import PAIRS, Stage, staged
from gentune.backends.clmul.words import SPLAT, Computation
from gentune.ir.allocate import Policy
from gentune.ir.graph import Node, Nodes
from gentune.ir.program import Instruction, Operand, Place, extent

# Some systems keep r9 for themselves, even between two instructions.
_REGISTERS = (*(f"r{i}" for i in (*range(9), 10, 11, 12)), "lr")
_POINTERS = {"r": "r0", "a": "r1", "b": "r2", "c": "r3", "d": "r12"}
_SAVED = "r4-r8, r10, r11, lr"
_MOST_WORDS = 1020  # of its frame, as far as one offset reaches
_SHIFTS = {"shift_left": "lsl", "shift_right": "lsr"}


def stages(computation: Computation) -> list[Stage]:
    operands = len(_operands(computation))

    def policy(is_first: bool) -> Policy:
        return Policy(len(_REGISTERS) - (operands if is_first else 1), memory_operands=0)

    nodes = _with_shifted_operands(computation.nodes)
    return staged(nodes, computation.results, computation.memory, policy)


def _operands(computation: Computation) -> list[str]:
    return sorted({place.buffer for place in computation.memory} - {SPLAT})


def _with_shifted_operands(nodes: Nodes) -> Nodes:
    """An instruction shifts its second operand for nothing."""
    fused = dict(nodes)
    for value, node in nodes.items():
        for x, y in (node.operands, node.operands[::-1]) if node.op == "xor" else ():
            if (shift := nodes[y]).op in _SHIFTS:
                fused[value] = Node(f"xor_{shift.op}", (x, *shift.operands), shift.detail)
    return fused


def can_write(computation: Computation, stages: Sequence[Stage]) -> bool:
    """A compiler does as well without products, and spreads bits better."""
    spreads = any(node.op == "spread" for node in computation.nodes.values())
    return len(stages) > 1 and not spreads and _frame_words(stages) <= _MOST_WORDS


def _frame_words(stages: Sequence[Stage]) -> int:
    """With the registers that are saved, it keeps the stack aligned to eight bytes."""
    return max(extent(stage.program, PAIRS) for stage in stages) | 1


def body(computation: Computation, stages: Sequence[Stage], products_a_round: int) -> str:
    """One `asm` statement. It saves what it uses, since a compiler may need any register."""
    frame, operands = 4 * _frame_words(stages), _operands(computation)
    lines = [f"push {{r0, {_SAVED}}}", f"sub sp, sp, #{frame}"]
    for stage in stages:
        reserved = [_POINTERS[name] for name in (operands if stage is stages[0] else "r")]
        free = [name for name in _REGISTERS if name not in reserved]
        lines += [f"ldr r0, [sp, #{frame}]"] * (stage is stages[-1])
        lines += _with_loads_together(stage, free)
        lines += _loop(stage.pairs, products_a_round) if stage.pairs else ()
    lines += [f"add sp, sp, #{frame + 4}", f"pop {{{_SAVED}}}"]

    bound = {name: _POINTERS[name] for name in ("r", *operands)}
    variables = (
        f'register {"const " * (name != "r")}k_vector *k_{name} __asm__("{register}") = {name};'
        for name, register in bound.items()
    )
    changed = ", ".join(f'"+r"(k_{name})' for name in bound)
    clobbered = [*(x for x in _POINTERS.values() if x not in bound.values()), "cc", "memory"]
    ending = f": {changed} : : " + ", ".join(f'"{name}"' for name in clobbered)
    code = [f'    "{line}\\n"' for line in lines]
    return "\n".join(
        [*variables, "__extension__({ __asm__ __volatile__(", *code, f"    {ending}); }});"]
    )


def _with_loads_together(stage: Stage, free: Sequence[str]) -> Iterator[str]:
    """A load that follows another takes one cycle, and any other two."""
    code: list[Instruction] = []
    for instruction in stage.program:
        assert isinstance(instruction, Instruction)
        at = len(code)
        while instruction.op == "load" and at and code[at - 1].op != "load":
            earlier = code[at - 1]
            at -= 1
            if earlier.target in (instruction.target, *instruction.sources) or (
                instruction.target in earlier.sources
            ):
                at = len(code)
                break
        code.insert(at, instruction)
    for instruction in code:
        yield from _spelt(instruction, free)


def _spelt(instruction: Instruction, free: Sequence[str]) -> list[str]:
    """Forms that set the flags can be half as long."""

    def name(operand: Operand) -> str:
        if isinstance(operand, str):
            return free[int(operand[1:])]
        return f"[{_POINTERS.get(operand.buffer, 'sp')}, #{4 * operand.offset}]"

    op, target, (first, *_), detail, _ = instruction
    to, sources = name(target), ", ".join(map(name, instruction.sources))
    if isinstance(first, Place) and first.buffer == SPLAT:
        high, low = divmod(first.offset, 1 << 16)
        return [f"movw {to}, #{low:#x}", *[f"movt {to}, #{high:#x}"] * bool(high)]
    if op in ("load", "store"):
        return [f"ldr {to}, {sources}" if op == "load" else f"str {sources}, {to}"]
    if op in _SHIFTS:
        return [f"{_SHIFTS[op]}s {to}, {sources}, #{detail}"]
    if op == "xor":
        ordered = sorted(map(name, instruction.sources), key=lambda source: source != to)
        return [f"eors {to}, {', '.join(ordered)}"]
    if op == "move":
        return [f"mov {to}, {sources}"]
    return [f"eor {to}, {sources}, {_SHIFTS[op.removeprefix('xor_')]} #{detail}"]


def _loop(pairs: range, most: int) -> list[str]:
    """The first round may start part of the way in."""
    unrolled = min(most, len(pairs))
    skipped = -len(pairs) % unrolled
    lines = [f"add lr, sp, #{8 * pairs.start}", *["b 2f"] * bool(skipped), "1:"]
    for i in range(unrolled):
        lines += [*["2:"] * (0 < skipped == i), *_product()]
    return lines + [f"add r0, sp, #{8 * pairs.stop}", "cmp r0, lr", "bne 1b"] * (
        len(pairs) > unrolled
    )


def _product() -> Iterator[str]:
    """Of the pair at lr. Part i of an operand has its bits 4k + i, and class c of the product sums
    those of the parts with i + j = c modulo 4. One such product has 8 terms only at bit i + j + 28,
    so two can be added unless their i + j are the same; then the 8 of the first is cleared."""
    result, total = ("r11", "r12"), ("r8", "r10")

    def masked(words: Sequence[str], c: int) -> list[str]:
        return [f"and {word}, {word}, #{0x11111111 << c:#x}" for word in words]

    def two(words: Sequence[str], c: int, parts: Sequence[int], first: str = "umull") -> list[str]:
        (i, j), (k, n) = ((i, (c - i) % 4) for i in parts)
        low, high = words
        cleared = [f"bic {high}, {high}, #{1 << i + j - 1}"] if i + j == k + n else []
        return [
            f"{first} {low}, {high}, r{i}, r{4 + j}",
            *cleared,
            f"umlal {low}, {high}, r{k}, r{4 + n}",
        ]

    merged = [f"eor {word}, {word}, {more}" for word, more in zip(result, total, strict=True)]
    yield "ldrd r3, r7, [lr]"
    yield from (f"and r{i}, r{i | 3}, #{0x11111111 << i % 4:#x}" for i in range(8))
    yield from (*two(result, 1, (0, 2)), *two(total, 1, (1, 3)), *merged, *masked(result, 1))
    # After a mask, a place holds at most 1, which two more products with the same i + j can bear.
    for c, first, second in ((0, (0, 1), (2, 3)), (2, (0, 3), (1, 2)), (3, (0, 1), (2, 3))):
        yield from (*two(total, c, first), *masked(total, c))
        yield from (*two(total, c, second, "umlal"), *masked(total, c), *merged)
    yield from (f"str {word}, [lr], #4" for word in result)
