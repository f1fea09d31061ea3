"""Cuts a program at its products, where one takes so many instructions that they go in a loop.

A stage writes pairs of operands to an array. The loop then replaces each pair by the two words of
its product, which the next stage reads.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gentune.backends.clmul.words import PRODUCT_WORDS
from gentune.ir.allocate import Policy, allocate
from gentune.ir.graph import Nodes
from gentune.ir.program import Place, Program, Value, census
from gentune.ir.schedule import Group, Output, Step, on_demand, pending, placed

PAIRS = "p"  # the array, which also takes what one stage hands to a later one


class Stage(NamedTuple):
    program: Program
    pairs: range = range(0)  # to multiply after it


def staged(
    nodes: Nodes,
    results: Sequence[Value],
    memory: Mapping[Place, Value],
    policy: Callable[[bool], Policy],
) -> list[Stage]:
    """Only the first stage reads the operands, so the result may be one of them. The policy may
    depend on whether a stage is the first."""
    words = {value: node for value, node in nodes.items() if node.op in PRODUCT_WORDS}
    rounds = _rounds(nodes, words)
    slots = {pair: i for i, pair in enumerate(pair for each in rounds for pair in each)}
    known = dict(memory)
    known |= {
        Place(PAIRS, 2 * slots[n.operands] + PRODUCT_WORDS.index(n.op)): x for x, n in words.items()
    }
    sums = {value: node for value, node in nodes.items() if node.operands and value not in words}
    wanted = [
        [out for pair in each for out in placed(pair, Place(PAIRS, 2 * slots[pair]))]
        for each in rounds
    ]
    wanted.append(placed(results, Place("r")))
    done: set[Value] = set()
    owned = [
        {x: sums[x] for out in each for x in pending(sums, out.value, done)} for each in wanted
    ]
    reads = [
        {x for node in own.values() for x in node.operands} | {out.value for out in outputs}
        for own, outputs in zip(owned, wanted, strict=True)
    ]
    inputs = {value for value, node in nodes.items() if node.op == "input"}

    stages, free, first = [], 2 * len(slots), 0
    for i, (own, outputs, pairs) in enumerate(zip(owned, wanted, [*rounds, []], strict=True)):
        later = set[Value]().union(*reads[i + 1 :])
        handed = placed(sorted(later & {*own, *(() if i else inputs)}), Place(PAIRS, free))
        free += len(handed)
        written = {out.place for out in outputs}
        present = {place: value for place, value in known.items() if place not in written}
        rules = replace(policy(i == 0), spills=Place(PAIRS, free))
        orders = _orders(own, [*outputs, *handed])
        programs = [allocate(own, [order], present, rules) for order in orders]
        best = min(programs, key=lambda program: census(program)["instructions"])
        stages.append(Stage(best, range(first, first + len(pairs))))
        first += len(pairs)
        known = {place: value for place, value in known.items() if value not in inputs or i}
        known |= {out.place: out.value for out in handed if out.place}
    return stages


def _rounds(nodes: Nodes, words: Collection[Value]) -> list[list[tuple[Value, ...]]]:
    """The pairs of operands, by the products that they wait for."""
    depth: dict[Value, int] = {}
    rounds: dict[int, dict[tuple[Value, ...], None]] = defaultdict(dict)
    for value, node in nodes.items():
        depth[value] = max((depth[x] for x in node.operands), default=0) + (value in words)
        if value in words:
            rounds[depth[value]][node.operands] = None
    return [list(rounds[i]) for i in sorted(rounds)]


def _orders(nodes: Nodes, outputs: Sequence[Output]) -> list[Group]:
    """Each value when an output needs it, from either end; or all as they were made."""
    made: list[Step] = []
    for value in sorted({*nodes, *(output.value for output in outputs)}):
        made += [value] * (value in nodes)
        made += (output for output in outputs if output.value == value)
    return [*on_demand(nodes, [outputs]), *on_demand(nodes, [outputs[::-1]]), made]
