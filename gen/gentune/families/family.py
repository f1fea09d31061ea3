"""What the rest of gen-tune may ask of a target, whatever its family."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

from gentune.backends.backend import Choices, Table
from gentune.backends.kernels import Kernel, select_kernels
from gentune.errors import InputError
from gentune.operations.encodings import Encoding
from gentune.operations.record import Operation
from gentune.plan import Cost, Method, Plan
from gentune.reference.program import Program
from gentune.reference.target import Target
from gentune.symbols import Symbol
from gentune.tracing import programs
from gentune.tracing.formula import Formula, secret_parameters

Sizes = Mapping[str, tuple[int, str]]  # a kernel's integer constants, each with its meaning


@dataclass(frozen=True)
class MethodKind:
    """A method of scalar multiplication, before its width is chosen."""

    roles: tuple[str, ...]
    widths: range = range(0)
    needs: str = ""  # the curves that have it, in words, unless all binary ones do


@dataclass(frozen=True)
class KernelSource:
    """A kernel's symbols: those that a template declares, and more. "kernel/table" is the root."""

    kernel: Kernel
    methods: Mapping[str, str]  # by role, as it is written: a comb that found no room is a ladder
    description: str
    template: str
    values: Mapping[str, object]
    symbols: Sequence[Symbol]
    tables: Sequence[Table]
    group: int  # the blocks that share an inversion
    memory_bytes: int
    inverting: Collection[str] = ()  # the routines that take such inversions
    array_bytes: int = 0  # that a product keeps on the stack
    calls_arithmetic: bool = False  # in every formula, which then spills next to nothing
    inlined_element_bytes: int = 0  # if a curve's formulas keep their elements on the stack
    vartime_bytes: int = 0  # of the arrays that variable-time routines keep there


class Family(ABC):
    """One target, as a member of its family."""

    METHODS: ClassVar[Mapping[str, MethodKind]]  # those that this class adds
    OPERATIONS: ClassVar[Sequence[Operation]]  # those that its members may have
    ENCODINGS: ClassVar[Sequence[Encoding]] = ()
    templates: ClassVar[str] = "bundle/"  # the folder of those that extend the common ones
    benchmarks: ClassVar[tuple[str, ...]]  # what its methods speed up; timed on each kernel

    def __init__(self, target: Target, known: Mapping[str, MethodKind]) -> None:
        """`known` are the methods of every family."""
        self.target, self.known = target, known

    @classmethod
    @abstractmethod
    def includes(cls, target: Target) -> bool: ...

    @property
    @abstractmethod
    def kernels(self) -> Mapping[str, Kernel]: ...

    @cached_property
    def operations(self) -> list[Operation]:
        return [op for op in self.OPERATIONS if not op.section.obstacle(self.target)]

    def select_kernels(
        self,
        isas: Collection[str] = (),
        backends: Collection[str] = (),
        usual: Collection[str] = (),
    ) -> list[Kernel]:
        served = {name for kernel in self.kernels.values() for name in kernel.isa.names}
        for name in sorted(
            {"gfni", "ssse3", "avx2-gfni", "avx512-gfni"}.intersection(isas) - served
        ):
            raise InputError(
                f"{name} has kernels only for fields of degree up to 16.",
                "Choose sse2, avx2 or avx512.",
            )
        return select_kernels(isas, backends, usual, self.kernels)

    @abstractmethod
    def default_choices(self, kernel: Kernel) -> Choices:
        """The cost model's."""

    @abstractmethod
    def checked_choices(self, kernel: Kernel, choices: object) -> Choices:
        """Those of a plan, in canonical form. Raises ValueError, saying what is wrong."""

    @property
    @abstractmethod
    def roles(self) -> Sequence[str]:
        """What its methods multiply: the generator, other points, or both."""

    @abstractmethod
    def allows(self, method: Method) -> bool:
        """Whether a plan may force it."""

    @abstractmethod
    def method_candidates(self, plan: Plan, kernel: Kernel, role: str) -> list[Method]:
        """The plan's own method, then those worth racing against it that `--method` leaves."""

    def kernel_methods(self, plan: Plan, kernel: Kernel) -> dict[str, Method]:
        """By role."""
        return {role: self.method_candidates(plan, kernel, role)[0] for role in self.roles}

    @abstractmethod
    def roles_in(self, op: Operation) -> list[str]:
        """Those whose methods the function runs."""

    @abstractmethod
    def costs(
        self, plan: Plan, kernels: Sequence[Kernel], routines: Sequence[str], order: str
    ) -> dict[Kernel, list[Cost]]:
        """Of each routine, as measured or else as modelled. The best kernel for blocks is first."""

    @abstractmethod
    def sources(
        self, plan: Plan, kernels: Sequence[Kernel], routines: Sequence[str]
    ) -> dict[Kernel, KernelSource]: ...

    def formulas(self) -> dict[str, Formula]:
        """Those that are lowered as calls, which a plan may have inlined."""
        return {}

    def replaceable(self) -> dict[str, Formula]:
        """Those of which a user's formula may be a variant."""
        return {}

    def check_variant(self, program: Program) -> None:
        """Raises ValueError, saying where a user's variant is wrong."""
        raise ValueError("this kind of target has no variants")

    @cached_property
    def with_rivals(self) -> dict[str, Formula]:
        """The formulas, each with the user's variant if there is one."""
        found = self.formulas()
        for program in (each for each in self.target.formulas if each.is_variant):
            body = partial(programs.run, program, self.target.field)
            rival = programs.as_function(
                program.name, secret_parameters(found[program.name].function), body
            )
            found[program.name] = found[program.name]._replace(rival=rival)
        return found

    def inline_candidates(self, plan: Plan, kernel: Kernel) -> list[tuple[str, ...]]:
        """The sets of formulas that are worth racing against the usual one."""
        return []

    def variant_candidates(self, plan: Plan, kernel: Kernel) -> dict[str, list[str]]:
        """For each formula of its methods that has several: the plan's own variant, then others."""
        return {}

    def constants(self) -> dict[str, object]:
        """What the templates need to know of the target."""
        return {}
