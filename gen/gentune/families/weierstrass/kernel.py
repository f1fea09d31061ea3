"""Generates what one kernel's routines reach: formulas, the field under them, and constants."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from gentune.backends.backend import Backend, FieldCode, Pair, Table, Usage
from gentune.backends.calls import Calls
from gentune.backends.kernels import Kernel
from gentune.backends.representation import Representation, representation
from gentune.backends.tower import field_code
from gentune.families.family import KernelSource
from gentune.families.weierstrass import naf
from gentune.families.weierstrass.bulk import bulk_layout
from gentune.families.weierstrass.comb import comb_start
from gentune.families.weierstrass.multipliers import GENERATOR_METHOD, POINT_METHOD, PointTables
from gentune.families.weierstrass.routines import CONSTANT_TIME_STEPS, Needs
from gentune.families.weierstrass.scheme import Scheme
from gentune.literals import braces, words
from gentune.operations.formulas import ROUTINE_PREFIX
from gentune.plan import FIXED, LADDER, VARIABLE, KernelPlan
from gentune.reference import poly
from gentune.reference.target import Target
from gentune.symbols import Symbol, choice, constant, wanted
from gentune.tracing.formula import Formula

_GROUP_BYTES = 8192  # for each of the arrays that hold a group of blocks
_LARGEST_GROUP = 64
_MOST_STACK_BYTES = 1536  # for a formula's temporaries
_MOST_LANES = 8  # of a kernel that inlines
_LARGEST_SHORT_DEGREE = 128  # up to which calls show even in an inversion
_LARGEST_FLAT_DEGREE = 320  # above it, gcc is quicker with calls
_FEWEST_COMBS_FOR_RARE_DOUBLINGS = 8


def group_size(element_bytes: int) -> int:
    """The blocks that share an inversion."""
    return max(1, min(_LARGEST_GROUP, _GROUP_BYTES // element_bytes))


def inlines(kernel: Kernel) -> bool:
    """On a curve. In the others a product dwarfs its call."""
    return kernel.lanes <= _MOST_LANES and not kernel.isa.expands_products


def kernel_source(
    target: Target,
    kernel: Kernel,
    entry: KernelPlan,
    scheme: Scheme,
    routines: Mapping[str, Needs],
    formulas: Mapping[str, Formula],
) -> KernelSource:
    field, backend, choices = target.field, kernel.backend, entry.choices
    is_small = scheme.is_small
    choices = backend.smallest(field, kernel.isa, choices) if is_small else choices
    fragments = {name: each.fragment for name, each in routines.items()}
    methods = [method for each in routines.values() for method in each.methods]
    symbols = [symbol for method in methods for symbol in method.symbols]
    roles = {symbol.name for symbol in symbols}
    scheme = Scheme(
        scheme.comb if GENERATOR_METHOD in roles else None,
        scheme.variable if POINT_METHOD in roles else LADDER,
        is_small=is_small,
    )
    roots = [*fragments.values(), *(x for each in routines.values() for x in _needs_of_own(each))]
    missing = wanted(roots, symbols)
    has_points = "chosen/scalars" in missing
    symbols += [choice(f"chosen/{x}", f"field/{backend.name}/{x}.h") for x in ("scalars", "lookup")]

    chosen = representation(field, choices)
    basis = chosen if chosen.changes_basis else None
    usage = Usage(sqrt="kernel/sqrt" in missing, basis=basis, is_small=is_small)
    usage = usage._replace(bulk="kernel/bulk" in missing)
    calls = Calls(backend.fusion(chosen.inner, kernel.isa, choices), usage)
    public = {name: value for method in methods for name, value in method.public.items()}
    inline = entry.inline
    if is_small or (
        inline is None and (target.curve or kernel.isa.assembler) and not inlines(kernel)
    ):
        inline = ()
    # A kernel that inlines nothing can share the text of those that inline as usual.
    hot = _hot(target, scheme, formulas, fragments.values(), symbols)
    if inline:  # the tuner did not time the variable-time routines when it chose these
        timed = wanted(
            (x for name, x in fragments.items() if name not in CONSTANT_TIME_STEPS), symbols
        )
        hot = {*inline, *(name for name in hot if f"formulas/{name}" not in timed)}
    hot = () if is_small else hot
    for name, formula in formulas.items():
        if f"formulas/{name}" in missing:
            symbols.append(_lowered(formula.given(**public), target, calls, name in hot))
    built_in = calls.temporaries
    users = {name: each.staged for name, each in routines.items() if each.staged}
    for each_staged in users.values():
        parts = [part.formula for stage in each_staged.stages for part in stage.parts]
        is_short = not target.curve and field.degree <= _LARGEST_SHORT_DEGREE and len(parts) <= 2
        is_hot = is_short and inlines(kernel) and inline != ()
        symbols += [_lowered(part, target, calls, is_hot) for part in parts]
    code = field_code(backend, chosen.inner, kernel.isa, choices, calls.factors, calls.usage)
    symbols += _constants(target, chosen, scheme, calls)

    tables, lookup = list(code.tables), 1
    for each in {each.name: each for method in methods for each in method.tables}.values():
        points = each.points()
        tables.append(_point_table(backend, chosen, each))
        symbols.append(_table_reader(each.name, tables[-1], len(points)))
        lookup = max(lookup, backend.lookup_vectors(len(points[0])))

    # Methods take turns in the same memory.
    held = max((method.held for method in methods), default=0)
    digit_bytes = max((method.digit_bytes for method in methods), default=0)
    group = 1 if is_small else group_size(code.element_bytes)
    memory = code.scratch_bytes + (1 + calls.temporaries + 2 * group) * code.element_bytes
    sizes = {
        "K_LANES": (code.lanes, "elements in a block"),
        "K_GROUP": (group, "blocks that share an inversion"),
        "K_TEMPORARIES": (calls.temporaries, "elements that formulas work in"),
        "K_UNROLL": (code.bulk.unroll, "blocks in a turn of a loop over items"),
    }
    if target.curve and has_points:
        scalar_bytes = max(target.curve.scalar_bytes, digit_bytes)
        memory += _curve_memory(kernel, code, group, lookup, held, digit_bytes, scalar_bytes)
        sizes |= {
            "K_SCALAR_BYTES": (scalar_bytes, "of a scalar, plain or recoded"),
            "K_DIGIT_BYTES": (digit_bytes, "of a recoded one"),
            "K_COFACTOR_BITS": (target.curve.cofactor.bit_length(), "steps that clear it"),
            "K_HELD_ELEMENTS": (held, "that a method keeps, such as its table"),
            "K_LOOKUP_VECTORS": (lookup, "that a look-up works in"),
        }
    own = []
    for name, each_staged in users.items():
        inverted = max(len(stage.denominators) for stage in each_staged.stages)
        elements = (group if inverted else 1) * (each_staged.slots + 2 * inverted)
        memory = max(
            memory, code.scratch_bytes + (1 + calls.temporaries + elements) * code.element_bytes
        )
        named = {
            "routine": name,
            "name": name.removeprefix(ROUTINE_PREFIX),
            "fragment": fragments[name],
        }
        own.append({**named, "staged": each_staged, "denominators": inverted})
    if usage.bulk:
        bulk_bytes, bulk_sizes = bulk_layout(code, calls.temporaries, field.byte_length, is_small)
        memory, sizes = max(memory, bulk_bytes), {**sizes, **bulk_sizes}
    for name, size in (item for method in methods for item in method.sizes.items()):
        sizes[name] = max(size, sizes.get(name, size))
    memory += -memory % 64
    sizes["K_MEMORY_BYTES"] = memory, "of the context, which every routine must fit"

    is_flat = inline != () and inlines(kernel) and field.degree <= _LARGEST_FLAT_DEGREE
    has_locals = has_points and inline != () and built_in * code.element_bytes <= _MOST_STACK_BYTES
    description = backend.describe(field, choices)
    values = dict(  # noqa: C408
        kernel=kernel,
        isa=kernel.isa,
        code=code,
        modulus=poly.to_text(field.modulus),
        description=description,
        scheme=scheme if has_points else None,
        sizes=sizes,
        outlined=inline == (),
        flat=is_flat,
        locals_on_stack=has_locals,
        is_tower=field != field.base,
        routines=fragments,
        own=own,
        spill_bytes=_spill_bytes(target, code),
    )
    fixed = f"{scheme.comb.method}{scheme.comb.teeth}" if scheme.comb else str(LADDER)
    names = {FIXED: fixed, VARIABLE: str(scheme.variable)}
    inverting = [name for name, each in routines.items() if each.inversions]
    template = "bundle/kernel.c.j2"
    arrays = max(code.array_bytes, usage.bulk * code.bulk.stack_bytes)
    every_part = (part for x in users.values() for stage in x.stages for part in stage.parts)
    arrays += 16 * max((len(part.slots) for part in every_part), default=0)  # their arguments
    inlined_element_bytes = 0
    if is_flat and has_points:
        inlined_element_bytes = code.element_bytes
    elif has_locals:  # only temporaries lie on the stack, and they are few if they are large
        inlined_element_bytes = min(code.element_bytes, _MOST_STACK_BYTES // 8)
    return KernelSource(
        *(kernel, names, description, template, values, symbols, tables),
        *(group, memory, inverting, arrays, is_small and kernel.lanes == 1),
        inlined_element_bytes=inlined_element_bytes,
        vartime_bytes=naf.stack_bytes(sizes, code.element_bytes),
    )


def _spill_bytes(target: Target, code: FieldCode) -> int:
    """How deep a routine on the field leaves values. Past 8 words, one product spills too."""
    beyond = max(0, -(-target.field.degree // 64) - 8)
    usual = 384 + 20 * code.element_bytes + 320 * beyond
    return (usual if target.curve else code.spill_bytes or usual) + code.array_bytes


def _needs_of_own(routine: Needs) -> list[str]:
    """The fragments that a user's formula includes."""
    return ["field/inversion.h"] if routine.staged and routine.inversions else []


def _hot(
    target: Target,
    scheme: Scheme,
    formulas: Mapping[str, Formula],
    roots: Iterable[str],
    symbols: Sequence[Symbol],
) -> Collection[str]:
    """The formulas to inline field arithmetic in, where the plan does not say."""
    if not target.curve:  # there is little to compile
        return formulas
    hot = {name for name, formula in formulas.items() if formula.is_hot}
    if target.field.base.degree <= _LARGEST_SHORT_DEGREE:
        hot.add("invert")
    if scheme.comb and scheme.comb.count >= _FEWEST_COMBS_FOR_RARE_DOUBLINGS:
        others = wanted(roots, (symbol for symbol in symbols if symbol.name != GENERATOR_METHOD))
        rare = set(wanted(["curve/weierstrass/doublings.h"], ())) - set(others)
        hot = {name for name in hot if f"formulas/{name}" not in rare}
    return hot


def _lowered(formula: Formula, target: Target, calls: Calls, inlines: bool) -> Symbol:
    function = calls.lower(formula.trace(target), inlines)
    arrays = [f"constants/{name}" for name in function.uses if name in calls.constants]
    return Symbol(f"formulas/{function.name}", function.text, ("kernel/work", *arrays))


def _constants(
    target: Target, chosen: Representation, scheme: Scheme, calls: Calls
) -> Iterator[Symbol]:
    """Elements are in the kernel's representation."""
    field, curve = target.field, target.curve

    def point(name: str, about: str, pair: Pair) -> Symbol:
        both = braces(words(field.in_words(x)) for x in chosen.pair(pair))
        return constant(name, about, "uint64_t {}[2][NAME_FIELD_WORDS]", both)

    for name, value in calls.constants.items():
        about = "The terms that a parity sums." if name.startswith("bits") else "An element."
        yield constant(name, about, "uint64_t {}[NAME_FIELD_WORDS]", words(field.in_words(value)))
    about = "The exponents of the field's polynomial, but for its degree."
    yield constant("lower_terms", about, "uint16_t {}[]", braces(field.exponents[1:]))
    if curve:
        yield constant("order", "The subgroup's order.", "uint64_t {}[]", words(curve.order))
        yield constant("cofactor", "The cofactor.", "uint64_t {}[]", words(curve.cofactor))
        yield point("generator", "The generator's x and y.", curve.generator)
    if curve and scheme.comb:
        yield point("comb_start", "Where a comb's sum starts.", comb_start(curve, scheme.comb))


@lru_cache(maxsize=8)
def _point_table(backend: Backend, chosen: Representation, tables: PointTables) -> Table:
    name = f"{backend.name}_{tables.label}" + (f"_{chosen.label}" if chosen.changes_basis else "")
    runs = [list(map(chosen.pair, run)) for run in tables.points()]
    return backend.point_table(name, tables.about, chosen.outer, runs)


def _table_reader(name: str, table: Table, count: int) -> Symbol:
    text = (
        f"K_INLINE const {table.type} *k_{name}(size_t i) {{\n"
        f"    return NAME_{table.name} + i * {len(table.values) // count};\n}}\n"
    )
    return Symbol(f"constants/{name}", text, ("kernel/sizes", f"tables/{table.name}"))


def _curve_memory(
    kernel: Kernel,
    code: FieldCode,
    group: int,
    lookup: int,
    held: int,
    digit_bytes: int,
    scalar_bytes: int,
) -> int:
    """A bound on what `k_curve_memory` adds to the work area and the denominators. C checks it."""
    vector = kernel.isa.bits // 8
    scalars = max(vector, 8 * code.lanes) * -(-scalar_bytes // 8)
    slot = 4 * code.element_bytes + scalars + vector
    flags = max(64, code.lanes) + code.lanes * digit_bytes + vector
    slots = group * slot
    return slots + (4 + held) * code.element_bytes + lookup * vector + flags
