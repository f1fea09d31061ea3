"""What an entry of the table says."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple


class Assembly(str):
    """A spelling in inline assembly, through which MemorySanitizer cannot follow a secret."""


class Expansion(str):
    """A spelling that takes several instructions, where other sets have one."""


@dataclass(frozen=True)
class Feature:
    """A bit of NAME_CPU_FEATURES(), with its test in C for each way to ask; see cpu.h.j2."""

    name: str
    bit: int  # users' code names these, so they never change
    note: str = ""
    cpuid: str = ""  # on x86-64
    xcr0: int = 0  # the registers that the system must save, there
    hwcap: str = ""  # on AArch64: Linux, macOS and Windows
    sysctl: str = ""
    windows: str = ""
    flags: str = ""  # for the preprocessor, where there is no system to ask


@dataclass(frozen=True)
class Extension:
    """What a compiler may be unable to build, or a CPU to run."""

    name: str  # of its NAME_BUILDS_* macro
    builds: str  # the preprocessor test for compilers that can
    features: tuple[Feature, ...] = ()  # what the CPU must report
    note: str = ""

    @property
    def macro(self) -> str:
        return f"NAME_BUILDS_{self.name.upper()}"


class Cpu(NamedTuple):
    name: str
    architecture: str
    features: tuple[str, ...]
    word_bits: int = 64
    trusts_mul64: bool = True  # as NAME_TRUSTS_MUL64 has it

    def runs(self, isa: "Isa") -> bool:
        return isa.architecture in ("", self.architecture) and {*isa.features} <= {*self.features}

    def may_choose(self, isa: "Isa") -> bool:
        """Whether a default context may take the set, where a bundle has others that suit."""
        return self.runs(isa) and isa.suits.holds(self)


class Platforms(NamedTuple):
    """One test, for the preprocessor and for Python."""

    test: str
    holds: Callable[[Cpu], bool]


EVERYWHERE = Platforms("1", lambda _: True)


@dataclass(frozen=True, eq=False)
class Isa:
    name: str  # in kernels' names, so sets share one only if no back end takes both
    vector: str  # the C type
    bits: int
    registers: int  # how many a schedule may use
    pin: str  # the `asm` constraint that names those registers, if there is one
    ops: Mapping[str, str]  # C spellings, with operands {0}, {1} and {2}
    word_bits: int = 64  # the width of the lanes that shifts, `splat` and products work on
    span: int = 1  # the words of one element in a vector, for arithmetic on words
    two_way_vector: str = ""  # the C type of two vectors side by side
    memory_operands: bool = False
    headers: tuple[str, ...] = ()  # the compiler's
    header_parts: tuple[str, ...] = ()  # enough of <immintrin.h>, in its order; see isa.c.j2
    helpers: tuple[str, ...] = ()  # the fragments of runtime/ that its expansions call
    target: str = ""  # the function attribute that enables it without a compiler flag
    extensions: tuple[Extension, ...] = ()
    suits: Platforms = EVERYWHERE  # where a default context may choose it
    architecture: str = ""  # the CPUs that have it, which `--isa` can name; empty if all do
    families: tuple[str, ...] = ()  # other names by which `--isa` selects it
    is_fallback: bool = False  # whether a bundle keeps it, whatever `--isa` says
    replaces: tuple["Isa", ...] = ()  # in a default context, wherever it is built
    assembler: str = ""  # the dialect in which the generator writes its products, if it does
    in_order: Mapping[str, str] = field(default_factory=dict)  # spellings that keep their order
    base: "Isa | None" = None

    def extended(self, name: str, ops: Mapping[str, str], **changes: Any) -> "Isa":
        """A set with more operations. Back ends that use none of them stay with this one."""
        return replace(self, name=name, ops={**self.ops, **ops}, base=self, **changes)

    @property
    def names(self) -> set[str]:
        return {self.name, *self.families, self.architecture.lower()} - {""}

    @property
    def is_portable(self) -> bool:
        return not self.architecture

    @property
    def condition(self) -> str:
        """The preprocessor test for compilers that can build it."""
        return " && ".join(extension.macro for extension in self.extensions) or "1"

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(f.name for each in self.extensions for f in each.features))

    @property
    def feature_mask(self) -> str:
        return " | ".join(f"NAME_CPU_{name.upper()}" for name in self.features) or "0U"

    @property
    def assembly_ops(self) -> list[str]:
        return [op for op, spelling in self.ops.items() if isinstance(spelling, Assembly)]

    @property
    def product(self) -> str:
        """The operation that starts a carry-less product, if it has one."""
        return next(
            (op for op in ("product0", "product_low", "pair_product") if op in self.ops), ""
        )

    @property
    def expands_products(self) -> bool:
        return isinstance(self.ops.get(self.product), Expansion)
