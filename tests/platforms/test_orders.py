"""The order of items does not depend on the CPU's own."""

import pytest

from platforms.builds import bundle, passed_kernels
from platforms.machines import MACHINES

OTHERS = ("arm32-neon", "arm-sha3", "avx512-source", "wasm-simd")


@pytest.mark.parametrize(("target", "order"), [("gf2_19", "uint"), ("gf2_75", "ghash")])
@pytest.mark.parametrize(
    "name", ["s390x", *(pytest.param(name, marks=pytest.mark.full) for name in OTHERS)]
)
def test_the_self_test_passes(name, target, order):
    machine = MACHINES[name]
    isas = machine.options or [f"--isa={machine.best}"]
    folder = bundle(target, f"--order={order}", "--ops=field_mul", *isas)
    assert {f"bitsliced-{machine.best}", "clmul-portable"} <= passed_kernels(
        machine.selftest(folder)
    )
