"""A traced formula: what a back end lowers, and the C around the statements that it gives."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from gentune.ir.program import Value
from gentune.reference.target import Target
from gentune.tracing.tracer import BASE, ELEMENT, MASK, Recording

RETURNED = "return"  # the result of a formula that gives a mask
_COSTS = {"mul": "M", "square": "S", "base mul": "m", "base square": "s", "inverse": "I"}


class Function(NamedTuple):
    """A lowered formula."""

    name: str
    text: str  # the whole definition of k_NAME
    uses: Collection[str] = ()  # the other names with k_ that it mentions, without that


class Trace:
    """Inputs lie in `graph.memory` under their parameters' names. Kernels share it, unchanged."""

    def __init__(
        self,
        function: Callable[..., object],
        target: Target,
        recording: Recording,
        returned: Sequence[Value],
        in_place: Sequence[str],
    ) -> None:
        self.name, self.target = function.__name__, target
        self.summary = (function.__doc__ or "").partition("\n")[0].partition(" Cost:")[0]
        self.graph, self.names = recording.graph, recording.names
        self.inputs = {place.buffer: value for place, value in self.graph.memory.items()}
        self.nodes = self.graph.live(returned)
        types = [self.graph.nodes[value].type for value in returned]
        if types == [MASK] and not in_place:
            self.results = {RETURNED: returned[0]}
            return
        if not types or MASK in types or (BASE in types and recording.is_tower):
            raise TypeError(f"{self.name} must give one mask, or elements of its own field")
        if len(returned) < len(in_place):
            raise TypeError(f"{self.name} must give a result for each InOut parameter")
        outputs: list[str] = []
        for value in returned[: len(returned) - len(in_place)]:
            name = self.names.get(value, "r" if len(returned) == 1 else f"r{len(outputs)}")
            name = f"new_{name}" if name in self.inputs else name
            outputs.append(c_name(name, {*self.inputs, *outputs}))
        self.results = dict(zip([*outputs, *in_place], returned, strict=True))

    def operations(self) -> Counter[str]:
        """How often it does each. Those with an operand in a base field start with "base "."""
        counts: Counter[str] = Counter()
        for op, operands, detail, _ in self.nodes.values():
            in_base = any(self.graph.nodes[operand].type == BASE for operand in operands)
            counts["base " * in_base + op] += detail if op == "square" else 1
        return counts

    def cost(self) -> str:
        """M and S are products and squares, and m and s those in a base field."""
        counts = self.operations()
        terms = [f"{counts[op]}{letter}" for op, letter in _COSTS.items() if counts[op]]
        if scales := counts["scale"]:
            terms.append(f"{scales} constant{'s' * (scales > 1)}")
        return " + ".join(terms)

    def definition(self, qualifiers: str, statements: Sequence[str], *context: str) -> str:
        """`context` declares the back end's own parameters, which come last."""
        types = {name: self.graph.nodes[value].type for name, value in self.inputs.items()}
        read = [name for name in types if name not in self.results]
        parameters = [f"k_element *{name}" for name in self.results if name != RETURNED]
        parameters += [f"const k_element *{name}" for name in read if types[name] == ELEMENT]
        parameters += [f"k_mask {name}" for name in read if types[name] == MASK]
        parameters += context
        mentioned = set(re.findall(r"(?<![>.])\b\w+", " ".join(statements)))
        names = (re.split("[ *]", parameter)[-1] for parameter in parameters)
        unused = [f"(void){name};" for name in names if name not in mentioned]

        about = textwrap.wrap(self.summary.replace("*/", "* /"), 94)
        about += [f"Cost: {cost}."] if (cost := self.cost()) else []
        lines = ["/* " + "\n * ".join(about) + " */"] if about else []
        lines.append(
            f"{qualifiers} {'k_mask' if RETURNED in self.results else 'void'} k_{self.name}("
        )
        for i, parameter in enumerate(parameters, 1):
            text = parameter + ("," if i < len(parameters) else ") {")
            if len(lines[-1]) + len(text) >= 100:
                lines.append("   ")
            lines[-1] += " " * (lines[-1][-1] != "(") + text
        return "\n".join([*lines, *(f"    {line}" for line in (*unused, *statements)), "}\n"])


# Words of C and C++ that a Python variable might well be called, and the work area's name.
_RESERVED = "w auto case char const default delete double long new short signed switch this"


def c_name(name: str, taken: Collection[str]) -> str:
    """A variable's name, numbered if need be."""
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(x for x in (name, *numbered) if x not in taken and x not in _RESERVED.split())
