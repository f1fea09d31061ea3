"""A shuffle kernel's recipes show only in whole functions, so all that fit are finalists."""

from itertools import product, starmap

from gentune.backends.backend import Choices
from gentune.backends.kernels import Kernel
from gentune.backends.shuffle.recipe import OPTIONS, Recipe
from gentune.reference.field import Field
from gentune.search.session import Deadline, Session

_SPILLS = 3  # registers by which a recipe may pass what there are


def finalists(
    session: Session, kernel: Kernel, field: Field, usual: Choices, deadline: Deadline
) -> list[Choices]:
    """The nearest to the usual one first."""
    recipes = starmap(Recipe, product(*OPTIONS.values()))
    most = kernel.isa.registers + _SPILLS
    fitting = (x for x in recipes if session.exhaustive or x.registers(field, kernel.isa) <= most)
    return sorted((x.to_choices() for x in fitting), key=lambda x: len(x.items() - usual.items()))


def estimate(kernel: Kernel, field: Field, usual: Choices) -> Choices:
    return usual
