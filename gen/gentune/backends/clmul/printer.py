"""Puts a program in order and writes it as C."""

import heapq
import textwrap
from collections import defaultdict

from gentune.backends.clmul.graph import Node, Program, Value


def schedule(program: Program) -> list[Value]:
    """Products keep their order. What feeds one comes just before it, and what follows from one
    as soon as it can, so that few values are alive."""
    nodes, live = program.nodes, program.live()
    if not any(nodes[value].multiplies for value in live):
        return live
    due: dict[Value, int] = {}
    turns: dict[int, list[Value]] = defaultdict(list)
    products = 0
    for value in live:
        after = [due[x] for x in nodes[value].operands if x in due]
        if nodes[value].multiplies:
            products += 1
            after.append(products)
        if after:
            due[value] = max(after)
            turns[due[value]].append(value)

    order: dict[Value, None] = {}

    def place(value: Value) -> None:
        if value not in order:
            for operand in nodes[value].operands:
                place(operand)
            order[value] = None

    for value in [*(value for turn in sorted(turns) for value in turns[turn]), *live]:
        place(value)
    return list(order)


def function_body(
    program: Program, pinned: bool = False, twins: bool = False, double: bool = False
) -> str:
    """Stores come last, so that the result may be an operand.

    With `twins`, it runs on double vectors, whose other half has the operands a2, b2 and r2.
    With `double`, the operands are double vectors themselves.
    """
    nodes, steps, k = program.nodes, schedule(program), "k_twin_" if twins or double else "k_"
    names = {value: _leaf(nodes[value], twins, k) for value in steps if not nodes[value].operands}
    steps = [value for value in steps if value not in names]
    last_use = {operand: value for value in steps for operand in nodes[value].operands}
    last_use |= dict.fromkeys(program.results, -1)
    slots: dict[Value, int] = {}
    free: list[int] = []
    statements, count = [], 0
    for value in steps:
        op, operands, number = nodes[value]
        arguments = [names[x] for x in operands] + [str(number)] * (number is not None)
        for operand in set(operands):
            if operand in slots and last_use[operand] == value:
                heapq.heappush(free, slots[operand])
        slots[value] = heapq.heappop(free) if free else count
        count = max(count, slots[value] + 1)
        name = names[value] = f"v{slots[value]}"
        call = f"{k}{op}({', '.join(arguments)})"
        pin = "K_FENCE" if op == "product0" else "K_STEP"
        statements.append(f"{pin}({name}, {call});" if pinned else f"{name} = {call};")
    for i, value in enumerate(program.results):
        halves = {"r": "k_twin_first({})", "r2": "k_twin_second({})"} if twins else {"r": "{}"}
        statements += [f"{r}[{i}] = {half.format(names[value])};" for r, half in halves.items()]
    variables = f"{k}vector {', '.join(f'v{i}' for i in range(count))};" if count else ""
    return textwrap.indent("\n".join([*textwrap.wrap(variables, 96), *statements]), "    ")


def _leaf(node: Node, twins: bool, k: str) -> str:
    if node.op.startswith("load"):
        name, i = node.op[-1], node.number
        return f"k_twin_of({name}[{i}], {name}2[{i}])" if twins else f"{name}[{i}]"
    return f"{k}splat({node.number:#x}U)" if node.number else f"{k}zero()"
