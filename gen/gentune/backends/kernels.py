"""A kernel is a back end on an instruction set."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import cast

from gentune.backends.backend import Backend
from gentune.backends.bitsliced.backend import Bitsliced
from gentune.backends.clmul.backend import Clmul
from gentune.backends.prime.backend import Prime
from gentune.backends.shuffle.backend import Shuffle
from gentune.errors import InputError
from gentune.isa import Isa

BACKENDS: tuple[Backend, ...] = (Bitsliced(), Clmul())


@dataclass(frozen=True, eq=False)
class Kernel:
    backend: Backend
    isa: Isa

    @property
    def name(self) -> str:
        return f"{self.backend.name}-{self.isa.name}"

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")

    @property
    def lanes(self) -> int:
        return self.backend.lanes(self.isa)


def _kernels(*backends: Backend) -> dict[str, Kernel]:
    return {k.name: k for each in backends for k in (Kernel(each, isa) for isa in each.isas)}


KERNELS = _kernels(*BACKENDS)  # over binary fields
PRIME_KERNELS = _kernels(cast(Backend, Prime()))  # asked only for their lanes and choices
SMALL_FIELD_KERNELS = KERNELS | _kernels(cast(Backend, Shuffle()))
ALL_KERNELS = SMALL_FIELD_KERNELS | PRIME_KERNELS


def check_selection(isas: Collection[str], backends: Collection[str]) -> None:
    _refuse_unknown("back end", backends, (k.backend.name for k in ALL_KERNELS.values()))
    _refuse_unknown("instruction set", isas, (n for k in ALL_KERNELS.values() for n in k.isa.names))


def select_kernels(
    isas: Collection[str] = (),
    backends: Collection[str] = (),
    usual: Collection[str] = (),
    among: Mapping[str, Kernel] = KERNELS,
) -> list[Kernel]:
    """The kernels that `--isa` and `--backend` name, with the portable fallback.

    Without `--isa`, the instruction sets are those of the `usual` kernels, if any are given.
    """
    check_selection(isas, backends)
    kernels = list(among.values())
    if backends and "all" not in backends:
        kernels = [kernel for kernel in kernels if kernel.backend.name in backends]
    if not kernels:
        own = " or ".join(dict.fromkeys(kernel.backend.name for kernel in among.values()))
        raise InputError(
            "no chosen back end serves this kind of target.", f"Add {own} to --backend, or drop it."
        )
    if isas:
        named = [k for k in kernels if "all" in isas or k.isa.names & set(isas)]
    else:
        named = [kernel for kernel in kernels if kernel.name in usual] or kernels
    # Every back end in use keeps a kernel that any compiler builds. `shuffle` borrows one.
    bare = {k.backend for k in (kernels if isas else named)}
    bare -= {k.backend for k in named if k.isa.is_portable}
    chosen = [k for k in kernels if k in named or (k.backend in bare and k.isa.is_fallback)]
    if any(kernel.isa.is_portable for kernel in chosen):
        return chosen
    return [next(kernel for kernel in among.values() if kernel.isa.is_fallback), *chosen]


def _refuse_unknown(kind: str, given: Iterable[str], names: Iterable[str]) -> None:
    known = sorted(set(names))
    for name in given:
        if name not in (*known, "all"):
            raise InputError(f"{name!r} is no known {kind}.", f"Choose from: {', '.join(known)}.")
