"""A formula is a typed Python function on elements and masks, and becomes one C function.

    @formula
    def step(x: InOut[E], y: E, minus: Mask, curve: Curve) -> tuple[E, E]: ...

    void k_step(k_element *r, k_element *x, const k_element *y, k_mask minus, ...);

The last results replace the `InOut` parameters, in order, and any before them are new outputs.
The C function takes the outputs, the other elements and then the masks; no two may overlap. A
formula that gives a mask returns it. Other parameters are public, and fixed when it is traced.
One that is named `variant` is a Literal of ways to the same result, which the plan chooses among.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from inspect import signature
from types import ModuleType
from typing import Annotated, Any, NamedTuple, TypeVar, get_args

from gentune.reference.target import Target
from gentune.tracing.element import E, Mask, T
from gentune.tracing.trace import Trace
from gentune.tracing.tracer import Recording

BUILT_IN, USERS = "built-in", "user"  # as variants
_IN_PLACE = "changes in place"
InOut = Annotated[T, _IN_PLACE]
_Function = TypeVar("_Function", bound=Callable[..., Any])


class Formula(NamedTuple):
    function: Callable[..., Any]
    public: tuple[tuple[str, int | str], ...] = ()
    rival: Callable[..., Any] | None = None  # the user's variant, which takes the same elements

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def is_hot(self) -> bool:
        return getattr(self.function, "is_hot", False)

    @property
    def variants(self) -> tuple[str, ...]:
        own = get_args(annotations(self.function).get("variant"))
        return (*(own or [BUILT_IN]), USERS) if self.rival else own

    def given(self, **public: int | str) -> "Formula":
        """With values for those of these parameters that it has, such as a window's width."""
        known = {*annotations(self.function), *["variant"] * bool(self.rival)}
        own = {key: value for key, value in public.items() if key in known}
        return self._replace(public=(*self.public, *own.items()))

    def trace(self, target: Target) -> Trace:
        """Parameters named `field` and `curve` are given the target's."""
        return _trace(self, target)


def formula(function: _Function) -> _Function:
    """Marks a function on field elements as one to write as C. Other formulas may still call it."""
    vars(function)["is_hot"] = False
    return function


def hot_formula(function: _Function) -> _Function:
    """The same, for one in which some operation spends much of its time."""
    vars(function)["is_hot"] = True
    return function


def formulas_in(*modules: ModuleType) -> dict[str, Formula]:
    """Those that the modules define, by name."""
    return {
        name: Formula(value)
        for module in modules
        for name, value in vars(module).items()
        if hasattr(value, "is_hot") and value.__module__ == module.__name__
    }


@cache
def annotations(function: Callable[..., Any]) -> dict[str, object]:
    parameters = signature(function, eval_str=True).parameters
    return {name: parameter.annotation for name, parameter in parameters.items()}


def is_element(annotation: object) -> bool:
    return E in (annotation, *get_args(annotation))


def secret_parameters(function: Callable[..., Any]) -> dict[str, bool]:
    """Each element and mask, with whether it is a mask."""
    found = annotations(function).items()
    return {name: each is Mask for name, each in found if each is Mask or is_element(each)}


@lru_cache(maxsize=2048)
def _trace(formula: Formula, target: Target) -> Trace:
    public = {"field": target.field, "curve": target.curve, **dict(formula.public)}
    recording, in_place = Recording(target.field), []
    arguments: dict[str, object] = {}
    for name, annotation in annotations(formula.function).items():
        if annotation is Mask:
            arguments[name] = recording.mask(name)
        elif is_element(annotation):
            arguments[name] = recording.element(name)
            in_place += [name] * (_IN_PLACE in get_args(annotation))
        elif name in public:
            arguments[name] = public[name]
        elif name != "variant":
            raise TypeError(
                f"{name} of {formula.name} is not E, InOut[E] or Mask, and has no value"
            )
    is_users = formula.rival and public.get("variant") == USERS
    returned = recording.run(
        formula.rival if formula.rival and is_users else formula.function, arguments
    )
    return Trace(formula.function, target, recording, returned, in_place)
