"""The cost model's choices for a kernel, its representation among them."""

from gentune.backends.backend import Choices
from gentune.backends.bitsliced.backend import Bitsliced
from gentune.backends.bitsliced.forced import Forced
from gentune.backends.bitsliced.search import with_forced_steps
from gentune.backends.bitsliced.strategy import Strategy
from gentune.backends.kernels import Kernel
from gentune.backends.representation import (
    KEY,
    MOST_TERMS,
    Representation,
    alternatives,
    basis_seconds,
    check_representation,
    representation,
)
from gentune.reference.target import Target

_MOST_SECONDS = 5


def handicap(choices: Choices) -> float:
    """A change of basis must make up for what its conversions cost the cheapest functions."""
    return 1.1 if "z" in choices.get(KEY, {}) else 1


def representations(
    target: Target, kernel: Kernel, seconds: float, search: bool
) -> list[Representation]:
    """The user's own comes first. Only work on a curve outweighs a change of basis."""
    field = target.field
    any_basis = target.curve is not None and basis_seconds(field) < seconds
    others = alternatives(field, kernel.backend.widest(field, kernel.isa), any_basis, search)
    return [representation(field, {}), *others]


def modelled_in(kernel: Kernel, chosen: Representation) -> Choices:
    return {**kernel.backend.default_choices(chosen.inner, kernel.isa), **chosen.to_choices()}


def modelled_choices(target: Target, kernel: Kernel) -> Choices:
    """Only a modulus that is slow to reduce by is replaced without a measurement."""
    field = target.field
    m, second, *_ = field.exponents
    is_sparse = len(field.exponents) <= MOST_TERMS
    # Lower terms that fit one word, once the degree is moved to a word's end, fold in one product.
    if is_sparse and (second + -m % 64 < 64 or not target.curve):
        return kernel.backend.default_choices(field, kernel.isa)

    def cycles(each: Representation) -> float:
        cost = kernel.backend.cycles(each.inner, kernel.isa, modelled_in(kernel, each))
        return (cost.mul + cost.square) * handicap(each.to_choices())

    own, *others = representations(target, kernel, _MOST_SECONDS, search=is_sparse)
    return modelled_in(kernel, min(own, *others, key=cycles) if others else own)


def forced_choices(target: Target, kernel: Kernel, choices: Choices, forced: Forced) -> Choices:
    """Only a bitsliced kernel's change. Raises ValueError, saying what is wrong."""
    if not forced or not isinstance(kernel.backend, Bitsliced):
        return choices
    strategy = Strategy.from_choices(target.field.base.degree, choices)
    return {**choices, **with_forced_steps(strategy, kernel.isa, forced).to_choices()}


def checked_choices(target: Target, kernel: Kernel, choices: object) -> Choices:
    """Those of a plan, in canonical form. Raises ValueError, saying what is wrong."""
    field, backend = target.field, kernel.backend
    chosen = check_representation(field, choices, backend.widest(field, kernel.isa))
    return {**backend.check_choices(field, kernel.isa, choices), **chosen.to_choices()}
