"""Takes a carry-less product apart, and counts the fewest multiplications that it could have."""

from collections import Counter
from dataclasses import replace

from gentune.backends.clmul.karatsuba import forms
from gentune.backends.clmul.model import promising_splits, step_cycles, word_products
from gentune.backends.clmul.recipe import Recipe, describe, options, word_count
from gentune.backends.clmul.tower import arithmetic
from gentune.backends.explanation import Anatomy, Limit, Race, Step
from gentune.isa import Isa
from gentune.reference.field import Field


def anatomy(whole: Field, isa: Isa, recipe: Recipe, lanes: int) -> Anatomy:
    program = arithmetic(whole, isa, recipe).products("ab")
    counts = {
        "multiplies": len(program.products),
        "gates": len(program.nodes) - len(program.memory) - len(program.products),
        "loads": sum(node.op == "input" for node in program.nodes.values()),
        "stores": len(program.results),
    }
    steps: dict[tuple[int, int], Step] = {}

    def split(size: int, depth: int) -> Step:
        name = f"{size} word{'s' * (size > 1)}"
        if depth == len(recipe.splits) or size == 1:
            return steps.setdefault((size, -1), Step(name, "schoolbook"))
        terms = recipe.splits[depth]
        part = -(-size // terms)
        sizes = Counter([part] * (len(forms(terms)) - 1) + [size - (terms - 1) * part])
        below = [(calls, split(each, depth + 1)) for each, calls in sizes.items() if each > 0]
        return steps.setdefault((size, depth), Step(name, f"Karatsuba, {terms} terms", {}, below))

    children = [(1 if whole == whole.base else 3, split(word_count(whole, isa.word_bits), 0))]
    children.append((1 if whole == whole.base else 2, Step("reduction", f"by {recipe.reduction}")))
    root = Step(f"GF(2^{whole.degree})", "one straight-line program", counts, children)
    remark = "Gates are XORs, shifts and shuffles. Spills are left to the C compiler."

    rivals = [replace(recipe, splits=splits) for splits in promising_splits(whole, isa)]
    rivals += recipe.varied("reduction", ["shifts", "multiplier", "barrett", recipe.reduction])
    cycles = {_named(each): step_cycles(whole, isa, each) / lanes for each in rivals}
    return Anatomy(root, remark, Race("three products and two squares", cycles, _named(recipe)))


def _named(recipe: Recipe) -> str:
    return f"({describe(recipe.to_choices())})"


def limit(field: Field, isa: Isa) -> Limit | None:
    """None where products are made of smaller ones, as no one unit limits that."""
    if isa.expands_products:
        return None
    base, halves = field.base, len(field.halves(0))
    products = min(word_products(word_count(base), each) for each in options(base, isa)["splits"])
    # One instruction makes 128 bits of product in each 128 bits of vector.
    needed = products * (2 * halves - 1) * 128 / isa.bits
    # A tower's halves can share a double vector.
    return Limit("multiplier", isa.product, needed / halves if isa.two_way_vector else needed)
