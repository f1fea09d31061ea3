"""The headers that the table of instruction sets becomes."""

from collections.abc import Iterable

from gentune.backends.kernels import Kernel
from gentune.codegen.render import render
from gentune.isa import table
from gentune.isa.records import Extension, Feature, Isa


def platform_headers(isas: Iterable[Isa], is_small: bool = False) -> dict[str, str]:
    """The public macros cover the whole table. The CPU is asked only what these sets need."""
    wide = {isa.bits // 8: isa.condition for isa in table.ISAS if isa.bits > 128 and not isa.base}
    return {
        "NAME_platform.h": render(
            "bundle/platform.h.j2",
            extensions=_extensions(table.ISAS),
            features=_features(table.ISAS),
            is_small=is_small,
            wide=sorted(wide.items(), reverse=True),
        ),
        "NAME_cpu.h": render("bundle/cpu.h.j2", features=_features(isas)),
    }


def best_first(kernels: Iterable[Kernel]) -> list[Kernel]:
    """Where there are no cycles to go by."""
    return sorted(kernels, key=lambda kernel: (kernel.lanes, table.ISAS.index(kernel.isa)))


def build_tests(kernels: Iterable[Kernel], is_small: bool) -> dict[str, str]:
    """For the preprocessor. A small bundle builds none after one that is sure to run."""
    if not is_small:
        return {kernel.name: kernel.isa.condition for kernel in kernels}
    ranked, tests, better = best_first(kernels), {}, list[str]()
    for kernel in ranked:
        suits = kernel.isa.suits.test if kernel is not ranked[-1] else "1"
        own = [test for test in (kernel.isa.condition, suits) if test != "1"]
        tests[kernel.name] = " && ".join([*own, *better]) or "1"
        better += [] if kernel.isa.features else [f"!({' && '.join(own) or '1'})"]
    return tests


def default_test(kernel: Kernel, kernels: Iterable[Kernel]) -> str:
    """For the preprocessor: whether a default context may take it, in a bundle of these."""
    better = [f"!({k.isa.condition})" for k in kernels if kernel.isa in k.isa.replaces]
    return " && ".join([kernel.isa.suits.test, *better])


def _extensions(isas: Iterable[Isa]) -> list[Extension]:
    return list(dict.fromkeys(extension for isa in isas for extension in isa.extensions))


def _features(isas: Iterable[Isa]) -> list[Feature]:
    features = {feature for extension in _extensions(isas) for feature in extension.features}
    return sorted(features, key=lambda feature: feature.bit)
