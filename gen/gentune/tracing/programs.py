"""Between a user's function and its program: recording one, and running it on any elements."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import Parameter, Signature
from typing import Any

from gentune.reference.field import Field
from gentune.reference.program import Program, Step
from gentune.tracing.element import E, Mask, select
from gentune.tracing.inversion import invert
from gentune.tracing.known import Known
from gentune.tracing.tracer import Recording, Traced

# Each takes its operands and then its detail, if it has one.
_STEPS: dict[str, Callable[..., Any]] = {
    **{"add": operator.add, "mul": operator.mul, "scale": operator.mul, "select": select},
    **{"mask_both": operator.and_, "mask_differ": operator.xor, "mask_not": operator.invert},
    **{
        name: operator.methodcaller(name) for name in ("sqrt", "half_trace", "conjugate", "is_zero")
    },
    "square": lambda x, times: x.square(times),
    "parity": lambda x, bits: x.parity(bits),
    "half": lambda x, i: x.halves()[i],
    "join": lambda c0, c1: c0.join(c1),
}
MASK_STEPS = frozenset(("is_zero", "parity", "mask_both", "mask_differ", "mask_not"))
DETAILED_STEPS = frozenset(("constant", "scale", "square", "parity", "half"))


def recorded(
    function: Callable[..., Any],
    field: Field,
    inputs: Mapping[str, bool],
    public: Mapping[str, Any],
) -> tuple[tuple[Step, ...], tuple[int, ...]]:
    """The steps and the results. `inputs` says of each whether it is a mask."""
    recording = Recording(field, is_users=True)
    given = {
        x: (recording.mask if is_mask else recording.element)(x) for x, is_mask in inputs.items()
    }
    returned = recording.run(function, {**given, **public})
    nodes = recording.graph.live(returned)
    numbers = {x: i for i, x in enumerate([*recording.graph.memory.values(), *nodes])}
    steps = (
        Step(
            op,
            tuple(map(numbers.__getitem__, operands)),
            detail % field.degree if op == "square" else detail,
        )
        for op, operands, detail, _ in nodes.values()
    )
    return tuple(steps), tuple(map(numbers.__getitem__, returned))


def run_steps(
    steps: Mapping[int, Step],
    values: dict[int, Any],
    field: Field,
    inverse: Callable[[Any], Any] | None = None,
) -> None:
    """Adds each step's value, under its number, to those that are known."""
    like = next(x for x in values.values() if hasattr(x, "constant"))
    for number, (op, operands, detail) in steps.items():
        arguments = [values[x] for x in operands] + [detail] * (detail is not None)
        if op == "constant":
            values[number] = like.constant(*arguments)
        elif op == "inverse":
            values[number] = (inverse or partial(_inverse, field))(*arguments)
        else:
            values[number] = _STEPS[op](*arguments)


def _inverse(field: Field, x: Any) -> Any:
    return x.constant(field.inv(x.value)) if isinstance(x, Known) else invert(x, field)


def run(program: Program, field: Field, inputs: Sequence[Any]) -> tuple[Any, ...]:
    values = dict(enumerate(inputs))
    run_steps(dict(enumerate(program.steps, len(inputs))), values, field)
    return tuple(values[x] for x in program.results)


def check_kinds(program: Program, field: Field, inputs: Mapping[str, bool]) -> None:
    """Raises whatever a step does that has operands of the wrong kind."""
    recording = Recording(field)
    given = [(recording.mask if is_mask else recording.element)(x) for x, is_mask in inputs.items()]
    values: dict[int, Any] = dict(enumerate(given))
    run_steps(dict(enumerate(program.steps, len(given))), values, field, Traced.inverse)
    recording.run(lambda: [values[x] for x in program.results], {})


def as_function(
    name: str, inputs: Mapping[str, bool], body: Callable[[list[Any]], tuple[Any, ...]]
) -> Callable[..., Any]:
    """A formula with those parameters, which passes over any public ones that it is given."""

    def function(**arguments: Any) -> tuple[Any, ...]:
        return body([arguments[x] for x in inputs])

    kinds = {x: Mask if is_mask else E for x, is_mask in inputs.items()}
    parameters = [Parameter(x, Parameter.KEYWORD_ONLY, annotation=kinds[x]) for x in inputs]
    function.__name__, vars(function)["__signature__"] = name, Signature(parameters)
    return function


def cost(program: Program) -> str:
    """M, S and I are products, squares and inversions."""
    ops = [step.op for step in program.steps]
    squares = sum(step.detail or 0 for step in program.steps if step.op == "square")
    text = f"{ops.count('mul')}M + {squares}S + {ops.count('inverse')}I"
    others = {"constant": ops.count("scale"), "square root": ops.count("sqrt")}
    return text + "".join(f" + {n} {what}{'s' * (n > 1)}" for what, n in others.items() if n)
