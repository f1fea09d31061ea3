"""The graph of one function on words, double words and masks, and its C."""

import textwrap
from collections.abc import Mapping

from gentune.ir.allocate import Policy, allocate
from gentune.ir.graph import Algebra, Graph
from gentune.ir.printer import statements
from gentune.ir.program import Instruction, Place, Value, registers
from gentune.ir.schedule import Output
from gentune.tracing.trace import RETURNED

_C_TYPES = {"": "k_word", "wide": "k_wide", "mask": "k_mask"}
# The underscores keep them apart from a formula's parameters, such as v0.
_POLICY = Policy(prefixes={"": "word_", "wide": "wide_", "mask": "mask_"})
# The other operations are the functions of runtime/field/prime/ that have their names.
_EXPRESSIONS = {
    "read": "{0}",
    "store": "{0}",
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "and": "{0} & {1}",
    "or": "{0} | {1}",
    "xor": "{0} ^ {1}",
    "not": "~{0}",
}


class Function(Graph):
    """The name of a place is a whole C expression here."""

    def __init__(self) -> None:
        super().__init__(Algebra())

    def read(self, name: str, type: str = "") -> Value:
        """A copy, which stays right when an output turns out to be the same memory."""
        return self.apply("read", self.input(Place(name), type))

    def statements(self, results: Mapping[str, Value]) -> list[str]:
        nodes = self.live(results.values())
        literals = {
            Place(f"(k_word){node.detail:#x}U"): value
            for value, node in nodes.items()
            if node.op == "constant"
        }
        steps = [value for value, node in nodes.items() if node.operands]
        outputs = [Output(value, Place(name)) for name, value in results.items()]
        program = allocate(nodes, [[*steps, *outputs]], self.memory | literals, _POLICY)
        lines = []
        for type, prefix in _POLICY.prefixes.items():
            if names := [name for name in registers(program) if name.startswith(prefix)]:
                lines += textwrap.wrap(f"{_C_TYPES[type]} {', '.join(names)};", 96)
        return [*lines, *statements(program, _spelling, lambda place: place.buffer)]


def _spelling(instruction: Instruction) -> str:
    if instruction.target == Place(RETURNED):
        return "return {0};"
    return f"{{target}} = {_EXPRESSIONS.get(instruction.op, f'k_{instruction.op}({{sources}})')};"
