"""The headers that the table of instruction sets becomes."""

from collections.abc import Iterable

from gentune.backends.kernels import Kernel
from gentune.codegen.render import render
from gentune.isa import table
from gentune.isa.records import Extension, Feature, Isa


def platform_headers(isas: Iterable[Isa]) -> dict[str, str]:
    """The public macros cover the whole table. The CPU is asked only what these sets need."""
    wide = {isa.bits // 8: isa.condition for isa in table.ISAS if isa.bits > 128 and not isa.base}
    return {
        "NAME_platform.h": render(
            "bundle/platform.h.j2",
            extensions=_extensions(table.ISAS),
            features=_features(table.ISAS),
            wide=sorted(wide.items(), reverse=True),
        ),
        "NAME_cpu.h": render("bundle/cpu.h.j2", features=_features(isas)),
    }


def default_test(kernel: Kernel, kernels: Iterable[Kernel]) -> str:
    """For the preprocessor: whether a default context may take it, in a bundle of these."""
    better = [f"!({k.isa.condition})" for k in kernels if kernel.isa in k.isa.replaces]
    return " && ".join([kernel.isa.suits.test, *better])


def _extensions(isas: Iterable[Isa]) -> list[Extension]:
    return list(dict.fromkeys(extension for isa in isas for extension in isa.extensions))


def _features(isas: Iterable[Isa]) -> list[Feature]:
    features = {feature for extension in _extensions(isas) for feature in extension.features}
    return sorted(features, key=lambda feature: feature.bit)
