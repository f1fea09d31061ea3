"""The calls that a formula is lowered to, run in place, compute what the formula does."""

import random
import re
from collections import Counter
from functools import partial
from inspect import signature

import numpy as np
import pytest

from gentune.backends.backend import Fusion
from gentune.backends.calls import Calls
from gentune.families.weierstrass import affine, ladder, membership, xs
from gentune.formats.curves.target import load_target
from gentune.tracing import inversion
from gentune.tracing.element import E, Mask
from gentune.tracing.formula import Formula, InOut, formulas_in
from gentune.tracing.known import Known

SUMS, TWO_WAY = Fusion(sums=True, keeps=lambda _: True), Fusion(two_way=True, keeps=lambda _: True)
FUSIONS = {
    "none": Fusion(),
    "sums": Fusion(sums=True),
    "two-way": Fusion(two_way=True),
    "all": Fusion(sums=True, two_way=True, keeps=lambda _: True),
}


def interpret(text, calls, field, memory):
    """Runs a function's statements on named values. Returns the calls that it made."""
    memory |= {f"k_{name}": value for name, value in calls.constants.items()}
    memory |= {f"&k_factor_{name}.element": value for name, value in calls.factors.items()}
    operations = {
        "add": lambda a, b: a ^ b,
        "mul": field.mul,
        "mul_sum": lambda a, b, c, d: field.mul(a, b) ^ field.mul(c, d),
        "square": field.square,
        "square_times": lambda a, times: Known(field, a, Counter()).square(times).value,
        "half_trace": field.half_trace,
        "select": lambda mask, a, b: a if mask else b,
        "is_zero": lambda a: a == 0,
        "parity": lambda a, bits: (a & bits).bit_count() % 2,
        "mask_both": lambda a, b: a & b,
        "mask_differ": lambda a, b: a ^ b,
        "mask_not": lambda a: not a,
    }
    operations |= dict.fromkeys(("set", "copy"), int)
    operations |= {f"scale_{name}": partial(field.mul, c) for name, c in calls.factors.items()}
    temporaries, made = dict(re.findall(r"\*(\w+) = (&local\[\d+\])", text)), Counter()
    pattern = r"^    (?:const k_mask (\w+) = |(return) )?k_(\w+)\((.*?)(?:, &w->scratch)?\);"
    for mask, returned, op, arguments in re.findall(pattern, text, re.MULTILINE):
        names = [*filter(None, [mask, returned]), *arguments.split(", ")]
        names = [temporaries.get(name, name) for name in names]
        half, single = len(names) // 2, op.removesuffix("_two_way")
        # A two-way call reads all its operands before it writes.
        memory |= {
            target: operations[single](*(int(x) if x.isdigit() else memory[x] for x in operands))
            for target, *operands in ([names] if op == single else [names[:half], names[half:]])
        }
        made[op] += 1
    if returned := re.search(r"return (\w+);", text):
        memory["return"] = memory[returned[1]]
    return made


def checked_calls(formula, target, calls):
    trace, field, draw = formula.trace(target), target.field, random.Random(0)
    text, parameters = calls.lower(trace).text, signature(formula.function).parameters
    public = {key: getattr(target, key) for key in ("curve", "field") if key in parameters}
    masks = [key for key in trace.inputs if parameters[key].annotation is Mask]
    for trial in range(4):
        memory = {key: draw.getrandbits(field.degree) for key in trace.inputs if key not in masks}
        memory |= dict.fromkeys(draw.sample(list(memory), trial // 2), 0)
        arguments = {key: Known(field, value, Counter()) for key, value in memory.items()}
        arguments |= dict.fromkeys(masks, np.bool_(trial % 2))
        results = formula.function(**arguments, **public)
        results = results if isinstance(results, tuple) else [results]
        values = [getattr(result, "value", result) for result in results]
        expected = memory | dict(zip(trace.results, values, strict=True))
        memory |= dict.fromkeys(masks, trial % 2)
        made = interpret(text, calls, field, memory)
        assert {key: memory[key] for key in expected} == expected, formula.name
    return made


@pytest.mark.parametrize("fusion", FUSIONS.values(), ids=FUSIONS)
@pytest.mark.parametrize("name", ["sect113r1", "sect163k1", "curve2251", "c2pnb208w1"])
def test_the_calls_agree_with_every_formula(name, fusion):
    target, calls = load_target(name), Calls(fusion)
    for formula in formulas_in(affine, inversion, ladder, membership, xs).values():
        checked_calls(formula, target, calls)
    assert (calls.usage.sums, calls.usage.two_way) == (fusion.sums, fusion.two_way)


def tangle(a: InOut[E], b: InOut[E], c: InOut[E], d: InOut[E]):
    shared = a * b
    return shared + c * d, a * c + d + b * d + a * d, shared, (a + b * c) + a.square() * d


def turn(a: InOut[E], b: InOut[E], c: InOut[E]):
    return b, c, a


@pytest.mark.parametrize(
    ("function", "fusion", "expected"),
    [
        (ladder.generator_step, SUMS, {"mul": 4, "mul_sum": 1, "square": 4}),
        (ladder.generator_step, TWO_WAY, {"mul_two_way": 3, "square_two_way": 2}),
        (tangle, Fusion(), {"mul": 7, "square": 1}),
        (tangle, SUMS, {"mul": 3, "mul_sum": 2, "square": 1}),
        (tangle, TWO_WAY, {"mul": 1, "mul_two_way": 3, "square": 1}),
        (turn, Fusion(), {}),
    ],
)
def test_the_products_that_each_fusion_leaves(function, fusion, expected):
    made = checked_calls(Formula(function), load_target("B-163"), Calls(fusion))
    assert {op: n for op, n in made.items() if op.startswith(("mul", "square"))} == expected
