"""Lowers a formula as calls of a binary field's functions, on elements in memory."""

import hashlib
import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from gentune.backends.backend import Fusion, Usage
from gentune.backends.fusion import fresh, interleaved, with_fresh_constants, with_shared_reductions
from gentune.ir.allocate import Policy, allocate
from gentune.ir.graph import Node, Nodes
from gentune.ir.program import COPIES, Instruction, Operand, Place, Value
from gentune.ir.schedule import Output
from gentune.reference.target import Target
from gentune.tracing.trace import RETURNED, Function, Trace, c_name
from gentune.tracing.tracer import BASE, ELEMENT, MASK

# A linear map in place would cost a bitsliced kernel an extra copy.
_POLICY = Policy(memory_targets=True, early_clobber=("square", "scale"), prefixes={MASK: MASK})
_WITH_SCRATCH = ("mul", "mul_sum", "square", "scale", "sqrt", "half_trace")


@dataclass
class Calls:
    """Lowers the formulas of one kernel, and gathers what they ask of its field.

    Constants are named by their values in the user's field, so that kernels agree on a formula's
    text. What they hold is in the kernel's representation.
    """

    fusion: Fusion = field(default_factory=Fusion)
    usage: Usage = field(default_factory=Usage)
    factors: dict[str, int] = field(default_factory=dict)  # of each k_scale_NAME
    constants: dict[str, int] = field(default_factory=dict)  # the words of each k_NAME
    temporaries: int = 1

    def lower(self, trace: Trace, inlines: bool = True) -> Function:
        """Unless it `inlines`, the function is compiled for size, which is far quicker."""
        fusion, basis, kept = self.fusion, self.usage.basis, []
        for op, _, detail, _ in trace.nodes.values():
            if op == "parity":
                name = _array(op, detail, trace.target)
                _define(self.constants, name, basis.mask(detail) if basis else detail)
            elif op in ("constant", "scale"):
                value = basis.element(detail) if basis else detail
                if op == "constant":
                    _define(self.constants, _array(op, detail, trace.target), value)
                    continue
                _define(self.factors, label(detail, trace.target), value)
                kept += [detail] * ((fusion.sums or fusion.two_way) and fusion.keeps(value))
        passes = fusion.sums, fusion.two_way, fusion.interleaved
        function, temporaries = _lowered(trace, Fusion(*passes), frozenset(kept), inlines)
        self.temporaries = max(self.temporaries, temporaries)
        uses, usage = {name.removeprefix("base_") for name in function.uses}, self.usage
        runs = {n.detail for n in trace.nodes.values() if n.op == "square" and n.detail > 1}
        self.usage = usage._replace(
            runs={*usage.runs, *runs},
            sums=usage.sums or "mul_sum" in uses,
            two_way=usage.two_way or any(name.endswith("_two_way") for name in uses),
            sqrt=usage.sqrt or "sqrt" in uses,
            half_trace=usage.half_trace or any(n.op == "half_trace" for n in trace.nodes.values()),
        )
        return (inlines and self._whole(trace, frozenset(kept))) or function

    def _whole(self, trace: Trace, kept: frozenset[int]) -> Function | None:
        if not self.fusion.whole:
            return None
        nodes, memory = _fused(trace, self.fusion.sums, kept)
        if basis := self.usage.basis:
            scales = {x: node for x, node in nodes.items() if node.op == "scale"}
            nodes = {
                **nodes,
                **{x: n._replace(detail=basis.element(n.detail)) for x, n in scales.items()},
            }
        inputs = {value: place.buffer for place, value in memory.items()}
        if not (statements := self.fusion.whole(nodes, inputs, trace.results)):
            return None
        return Function(trace.name, trace.definition("K_FUNCTION", statements, "k_work *w"), ())


def _define(known: dict[str, int], name: str, value: int) -> None:
    if known.setdefault(name, value) != value:
        raise ValueError(f"two constants are both named {name}")


@lru_cache(maxsize=256)
def label(value: int, target: Target) -> str:
    """A short constant in hexadecimal, a curve's by its name, and any other by a digest."""
    if value < 1 << 16:
        return f"{value:#x}" if value > 9 else str(value)
    field, names = target.field, {target.field.trace_mask: "trace"}
    if curve := target.curve:
        for name, own in (("a", curve.a), ("b", curve.b)):
            names |= {field.square(own): f"{name}_squared", field.sqrt(own): f"sqrt_{name}"}
        names |= {curve.generator[0]: "generator_x", curve.a: "a", curve.b: "b"}
    return names.get(value, "c" + hashlib.sha256(hex(value).encode()).hexdigest()[:10])


def _array(op: str, value: int, target: Target) -> str:
    """A change of basis maps the bits of a parity otherwise than it does an element."""
    return f"{'bits' if op == 'parity' else 'constant'}_{label(value, target)}"


def _fused(trace: Trace, sums: bool, kept: frozenset[int]) -> tuple[Nodes, dict[Place, Value]]:
    """With where its inputs lie. A product by a `kept` constant is one like any other."""
    results = trace.results.values()
    nodes, memory = with_fresh_constants(trace.nodes, results), dict(trace.graph.memory)
    for value, (op, operands, detail, _) in nodes.items():
        if op == "scale" and detail in kept:
            place = Place(f"&k_factor_{label(detail, trace.target)}.element")
            nodes[value] = Node("mul", (*operands, memory.setdefault(place, fresh())))
    return with_shared_reductions(nodes, results) if sums else nodes, memory


@lru_cache(maxsize=512)
def _lowered(
    trace: Trace, fusion: Fusion, kept: frozenset[int], inlines: bool
) -> tuple[Function, int]:
    """With its count of temporaries."""
    fused, memory = _fused(trace, fusion.sums, kept)
    factors = {*memory.values()} - {*trace.graph.memory.values()} if fusion.two_way else set()
    in_turns = fusion.two_way or fusion.interleaved
    turns = interleaved(fused, factors) if in_turns else [[x] for x in fused]
    outputs = [Output(value, Place(name)) for name, value in trace.results.items()]
    program = allocate(fused, [[*(x for turn in turns for x in turn), *outputs]], memory, _POLICY)

    printer = _Printer(trace, fused)
    seconds = {turn[1] for turn in turns if len(turn) == 2 and fusion.two_way}
    for instruction in program:
        assert isinstance(instruction, Instruction)
        printer.add(instruction, is_second=instruction.value in seconds)
    counted = ["NAME_COUNT(.inversions = 1);"] * (trace.name == "invert")
    count = len(printer.temporaries)
    room = f"K_LOCALS({count});" if inlines else "k_element *local = w->t;"
    statements = counted + [room] * bool(count) + printer.statements()
    qualifiers = "K_FLAT" if inlines else "K_FUNCTION NAME_COMPACT"
    uses = dict.fromkeys(re.findall(r"\bk_(\w+)[(),.]", " ".join(statements)))
    text = trace.definition(qualifiers, statements, "k_work *w")
    return Function(trace.name, text, tuple(uses)), count


class _Printer:
    """A temporary goes by the name that the formula gave its latest value.

    An element of a tower's base field lies in the lower half of its temporary.
    """

    def __init__(self, trace: Trace, nodes: Nodes) -> None:
        self.trace, self.nodes = trace, nodes
        self.types = {value: trace.graph.nodes[value].type for value in trace.inputs.values()}
        self.types |= {value: node.type for value, node in nodes.items()}
        self.temporaries: defaultdict[str, dict[str, str]] = defaultdict(dict)  # their C names
        self.taken = {*trace.inputs, *trace.results, "local"}
        self.latest: dict[Operand, str] = {}
        self.lines: list[str] = []
        self.arguments: list[str] = []  # of the last call

    def statements(self) -> list[str]:
        # A no-break space keeps each declarator on one line.
        pointers = [
            f"*{name}\xa0=\xa0&local[{register[1:]}]"
            for register, names in self.temporaries.items()
            for name in names.values()
        ]
        text = f"k_element {', '.join(pointers)};" if pointers else ""
        lines = textwrap.wrap(text, 96, subsequent_indent=" " * 10, break_on_hyphens=False)
        return [*(line.replace("\xa0", " ") for line in lines), *self.lines]

    def add(self, instruction: Instruction, is_second: bool) -> None:
        """`is_second` joins it to the call before, as two-way SIMD."""
        op, target, places, detail, value = instruction
        assert value is not None
        sources = [x.buffer if isinstance(x, Place) else self.latest[x] for x in places]
        if self._type(value) == MASK and op in COPIES:
            self.lines.append(f"return {sources[0]};")
            return
        if op in COPIES:
            self.lines.append(f"k_copy({self._name(target, value)}, {sources[0]});")
            return
        operands = self.nodes[value].operands
        arguments = [*map(self._pointer, sources, operands)]
        in_base = op != "join" and BASE in map(self._type, (value, *operands))
        callee = op
        if op in ("constant", "parity"):
            callee = "set" if op == "constant" else op
            arguments.append(f"k_{_array(op, detail, self.trace.target)}")
        elif op == "scale":
            callee = f"scale_{label(detail, self.trace.target)}"
        elif op == "half":
            callee, arguments = "copy", [f"K_C{detail}({sources[0]})"]
        elif op == "square" and detail > 1:
            callee, arguments = "square_times", [*arguments, str(detail)]
        callee = "k_" + "base_" * in_base + callee
        if self._type(value) == MASK:
            name = self._name(target, value)
            start = "return" if target == Place(RETURNED) else f"const k_mask {name} ="
            self.lines.append(f"{start} {callee}({', '.join(arguments)});")
            return
        arguments.insert(0, self._pointer(self._name(target, value), value))
        if is_second:
            callee, arguments = f"{callee}_two_way", [*self.arguments, *arguments]
            self.lines.pop()
        self.arguments = arguments
        scratch = ["&w->scratch" + ".base" * in_base] * (op in _WITH_SCRATCH)
        self.lines.append(f"{callee}({', '.join([*arguments, *scratch])});")

    def _type(self, value: Value) -> str:
        return self.types.get(value, ELEMENT)

    def _pointer(self, name: str, value: Value) -> str:
        return f"K_C0({name})" if self._type(value) == BASE else name

    def _name(self, target: Operand, value: Value) -> str:
        if isinstance(target, Place):
            return target.buffer
        is_mask = self._type(value) == MASK
        wanted = self.trace.names.get(value, MASK if is_mask else f"temp{target[1:]}")
        names: dict[str, str] = {} if is_mask else self.temporaries[target]
        if wanted not in names:
            names[wanted] = c_name(wanted, self.taken)
            self.taken.add(names[wanted])
        self.latest[target] = names[wanted]
        return names[wanted]
