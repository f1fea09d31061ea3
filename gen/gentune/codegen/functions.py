"""The C of the public functions, from their records."""

from collections.abc import Sequence

from gentune.codegen.render import symbols_of
from gentune.operations.encodings import Encoding
from gentune.operations.formulas import FORMULAS
from gentune.operations.record import Operation, by_main_routine
from gentune.symbols import Symbol


def function_symbols(ops: Sequence[Operation], encodings: Sequence[Encoding]) -> list[Symbol]:
    """The definition of each, and "NAME.c", which needs them all."""
    functions = symbols_of("bundle/functions.c.j2", operations=ops, formulas=FORMULAS)
    needs = [x.name for x in functions] + [f"protocols/der/{x.name}.h" for x in encodings]
    return [*functions, Symbol("NAME.c", needs=tuple(needs))]


def routine_labels(ops: Sequence[Operation]) -> dict[str, str]:
    """Each routine that the functions run, as a reader of the header can place it."""
    labels: dict[str, str] = {}
    for op in ops:
        for routine in op.routines:
            labels.setdefault(routine, f"{op.name}: {routine}")
    return labels | {routine: op.name for routine, op in by_main_routine(ops).items()}
