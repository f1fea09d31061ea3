"""EVP's answers, errors included, are the same with the provider as without."""

import difflib

import pytest

from support.provider import CURVES, events, transcript_arguments

pytestmark = pytest.mark.xdist_group("provider")


@pytest.mark.parametrize("curve", [*CURVES, "sect163k1"])
def test_the_provider_does_not_show(installed, curve):
    command = [installed.program("transcript"), *transcript_arguments(curve)]
    plain, ours = installed.plain(command), installed.ours(command)
    if ours.stdout != plain.stdout:
        lines = difflib.unified_diff(plain.stdout.splitlines(), ours.stdout.splitlines(), n=4)
        pytest.fail("\n".join(list(lines)[:120]))
    assert all(f"\nverify: {verdict}," in plain.stdout for verdict in (1, 0, -1))
    work = {event.split()[1] for event in events(ours.stderr) if event.startswith(curve)}
    expected = {"pool", "keygen", "sign", "verify", "derive", "validate"}
    assert work == (expected if curve in CURVES else set())
