"""The cost model's view of a formula's variants on one kernel."""

from collections import Counter

from gentune.backends.backend import Cycles
from gentune.backends.representation import Representation
from gentune.reference.target import Target
from gentune.tracing.formula import Formula


def ranked_variants(
    formula: Formula, target: Target, basis: Representation, cycles: Cycles
) -> list[str]:
    """Those that are worth a race, the likeliest first. One that only adds work is not."""

    def work(variant: str) -> Counter[str]:
        """The cycles of each kind of operation."""
        trace = formula.given(variant=variant).trace(target)
        counts = trace.operations()
        constants = (node.detail for node in trace.nodes.values() if node.op == "scale")
        return Counter(
            mul=round(counts["mul"] * cycles.mul),
            square=round(counts["square"] * cycles.square),
            scale=round(sum(cycles.scale(basis.element(each)) for each in constants)),
        )

    costs = {variant: work(variant) for variant in formula.variants}
    worthy = (name for name, own in costs.items() if not any(x < own for x in costs.values()))
    return sorted(worthy, key=lambda name: costs[name].total())
