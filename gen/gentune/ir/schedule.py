"""Puts nodes in the order in which they will run."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from gentune.ir.graph import Nodes
from gentune.ir.program import Call, Place, Value

_WINDOW = 48  # how far ahead of the given order an instruction may run
_MOST_LIVE = 26  # values, beyond which it may only if it frees a register


class Output(NamedTuple):
    """A value to have now, and where it must be stored, if anywhere."""

    value: Value
    place: Place | None


Step = Value | Output
Stage = Sequence[Output] | Call
Group = Sequence[Step] | Call  # its values stay in registers; like groups in a row are a loop


def placed(values: Sequence[Value], start: Place | None) -> list[Output]:
    return [Output(value, start.plus(i) if start else None) for i, value in enumerate(values)]


def pending(nodes: Nodes, value: Value, done: set[Value]) -> list[Value]:
    """The nodes that `value` still needs, operands first, itself included. Marks them done."""
    found = []
    stack = [(value, False)]
    while stack:
        value, ready = stack.pop()
        if ready:
            found.append(value)
        elif value not in done and value in nodes:
            done.add(value)
            stack.append((value, True))
            stack += [(operand, False) for operand in reversed(nodes[value].operands)]
    return found


def on_demand(nodes: Nodes, stages: Iterable[Stage]) -> list[Group]:
    """Compute each node just before the first output that needs it."""
    done: set[Value] = set()
    groups: list[Group] = []
    for stage in stages:
        if isinstance(stage, Call):
            groups.append(stage)
            continue
        steps: list[Step] = []
        for output in stage:
            steps += [*pending(nodes, output.value, done), output]
        groups.append(steps)
    return groups


def around_products(
    nodes: Nodes, products: Sequence[Value], outputs: Sequence[Output]
) -> list[Step]:
    """Follow the products in the order given: operands late, sums of products early.

    Both choices shorten lifetimes, and a recursion then finishes one subproduct before the next.
    """
    users, is_product = defaultdict(list), set(products)
    for value in sorted(nodes.keys() - is_product):
        for operand in nodes[value].operands:
            users[operand].append(value)
    stores = defaultdict(list)
    for output in outputs:
        stores[output.value].append(output)

    steps: list[Step] = []
    done: set[Value] = set()
    for product in products:
        if product in done:
            continue
        for value in pending(nodes, product, done):
            steps += [value, *stores[value]]
        waiting = users[product][::-1]
        while waiting:
            value = waiting.pop()
            if value not in done and done.issuperset(nodes[value].operands):
                done.add(value)
                steps += [value, *stores[value]]
                waiting += users[value][::-1]
    return steps


def behind_products(nodes: Nodes, products: Collection[Value]) -> list[Value]:
    """Like `around_products`, but all that a product makes possible comes in the order of its
    making, and pulls in its other operands. So a reduction starts before the product is whole."""
    due: dict[Value, int] = {}  # the last product that each value waits for
    for value, node in nodes.items():
        waits = [due[x] for x in node.operands if x in due]
        if waits or value in products:
            due[value] = value if value in products else max(waits)
    done: set[Value] = set()
    order = [*sorted(due, key=due.__getitem__), *nodes]
    return [x for value in order if value not in done for x in pending(nodes, value, done)]


def interleaved(nodes: Nodes, order: Sequence[Value], latencies: Mapping[str, int]) -> list[Value]:
    """For a core that issues one instruction a cycle, in order, and writes results in order too.
    It waits for an operand, and also where a quick instruction follows a slow one. So the next is
    one that waits least: the quickest of those, and then the one with the longest way to go."""
    steps = [value for value in order if nodes[value].operands]
    latency = {value: latencies.get(nodes[value].op, 1) for value in steps}
    way: dict[Value, int] = defaultdict(int)
    for value in reversed(steps):
        way[value] += latency[value]
        for operand in nodes[value].operands:
            way[operand] = max(way[operand], way[value])
    ready_at = dict.fromkeys((value for value in order if value not in latency), 0)
    uses = Counter(x for value in steps for x in {*nodes[value].operands})
    now, written, live = 0, 0, set[Value]()

    def start(value: Value) -> int:
        return max(now, written - latency[value], *map(ready_at.__getitem__, nodes[value].operands))

    while steps:
        near = [x for x in steps[:_WINDOW] if all(y in ready_at for y in nodes[x].operands)]
        if len(live) >= _MOST_LIVE:
            near[1:] = (
                x for x in near[1:] if any(uses[y] == 1 for y in live & {*nodes[x].operands})
            )
        value = min(near, key=lambda x: (start(x), latency[x], -way[x]))
        steps.remove(value)
        uses.subtract({*nodes[value].operands})
        live = {x for x in live if uses[x]} | {value}
        now = start(value) + 1
        ready_at[value] = written = now - 1 + latency[value]
    return list(ready_at)


def after_last_reads(
    nodes: Nodes, steps: Sequence[Step], shared: Mapping[Place, Sequence[Value]]
) -> list[Step]:
    """Hold back each store until the inputs that may share its place have been read."""
    last_read = {
        value: time
        for time, step in enumerate(steps)
        if not isinstance(step, Output)
        for value in nodes[step].operands
    }

    def turn(time: int) -> float:
        step = steps[time]
        inputs = shared[step.place] if isinstance(step, Output) and step.place else ()
        return max([time, *(last_read[value] + 0.5 for value in inputs)])

    return [steps[time] for time in sorted(range(len(steps)), key=turn)]
