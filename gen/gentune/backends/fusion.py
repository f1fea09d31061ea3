"""Passes over a formula's nodes, which join its operations in the ways that a kernel asks for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Set
from itertools import count

from gentune.ir.graph import Node, Nodes
from gentune.ir.program import Value
from gentune.tracing.tracer import ELEMENT

_WEIGHTS = {"mul": 2, "square": 1}
fresh = count(-1, -1).__next__  # a value that no graph has


def with_fresh_constants(nodes: Nodes, results: Collection[Value]) -> dict[Value, Node]:
    """Each use sets its constant anew, which is cheaper than a temporary to keep it in."""
    constants = {value: node for value, node in nodes.items() if node.op == "constant"}
    changed: dict[Value, Node] = {}
    for value, node in nodes.items():
        if value not in constants or value in results:
            own = {x: fresh() for x in node.operands if x in constants}
            changed |= {new: constants[old] for old, new in own.items()}
            changed[value] = node._replace(operands=tuple(own.get(x, x) for x in node.operands))
    return changed


def with_shared_reductions(nodes: Nodes, results: Collection[Value]) -> Nodes:
    """In each sum, two products that nothing else reads become one `mul_sum`."""
    readers = Counter([*results, *(x for node in nodes.values() for x in node.operands)])
    fused: dict[Value, Node] = {}

    def is_private(value: Value, op: str) -> bool:
        node = fused.get(value)
        return node is not None and (node.op, node.type, readers[value]) == (op, ELEMENT, 1)

    def terms(total: Node) -> list[Value]:
        return [
            t for x in total.operands for t in (terms(fused[x]) if is_private(x, "add") else [x])
        ]

    def drop(total: Node) -> None:
        for x in total.operands:
            if is_private(x, "add"):
                drop(fused.pop(x))

    for value, node in nodes.items():
        summands = terms(node) if node.op == "add" else []
        products = [term for term in summands if is_private(term, "mul")]
        if len(products) == 2:
            drop(node)
            node = Node("mul_sum", tuple(x for each in products for x in fused.pop(each).operands))
            for term in summands:
                if term not in products:
                    partial = fresh()
                    fused[partial], readers[partial] = node, 1
                    node = Node("add", (partial, term))
        fused[value] = node
    return fused


def interleaved(nodes: Nodes, constants: Set[Value] = frozenset()) -> list[list[Value]]:
    """The nodes in turns, such that independent products, and squares, come two to a turn."""
    weight = {
        value: _WEIGHTS.get(op, 0) * (type == ELEMENT and detail in (None, 1))
        for value, (op, _, detail, type) in nodes.items()
    }
    urgency: dict[Value, int] = defaultdict(int)  # the longest path from a value to a result
    for value, node in reversed([*nodes.items()]):
        urgency[value] += weight[value]
        for operand in node.operands:
            urgency[operand] = max(urgency[operand], urgency[value])

    def pair(kind: list[Value]) -> list[Value]:
        """Two products by constants are left to each other: their factors need no joining."""
        others = [value for value in kind[:4] if constants.isdisjoint(nodes[value].operands)]
        return others if len(kind) >= 4 and len(others) == 2 else kind[:2]

    waiting, turns = dict(nodes), []
    while waiting:
        ready = [
            value for value, node in waiting.items() if waiting.keys().isdisjoint(node.operands)
        ]
        now = [[value] for value in ready if not weight[value]]
        if not now:
            ready.sort(key=lambda value: -urgency[value])
            kinds = ([x for x in ready if nodes[x].op == nodes[value].op] for value in ready)
            # Without a pair, the cheapest goes alone, and may ready a partner for a dearer one.
            alone = [min(ready, key=weight.__getitem__)]
            now = [next((pair(kind) for kind in kinds if len(kind) > 1), alone)]
        turns += now
        for value in (value for turn in now for value in turn):
            del waiting[value]
    return turns
