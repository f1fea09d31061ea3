"""An Edwards curve's file, through `show` and `load`."""

import pytest

import gentune
from gentune.formats.curves.target import load_target
from support.tools import gen_tune, need


def test_points_go_there_and_back(tmp_path, quick_loads):
    need("gp")
    (path := tmp_path / "mine.toml").write_text(
        'form = "Edwards"\nmodulus = [17, 3, 0]\nd = "z^5+1"'
    )
    done = gen_tune("show", path)
    assert all(x in done.stdout for x in ("to (u, v)", "to (x, y)", "Edwards generator"))
    assert "counted" in done.stderr and "derived" in done.stderr

    curve, edwards = gentune.load(path, ops=["public_key"]), load_target(str(path)).edwards
    points, _ = curve.public_key([1, 2, 3, 4])
    x, y = curve.to_edwards(points)
    assert all(map(edwards.contains, x.tolist(), y.tolist()))
    assert (curve.from_edwards(x, y) == points).all()
    assert not curve.from_edwards(0, 0).any() and not any(curve.to_edwards(0 * points[0]))
    with pytest.raises(ValueError, match="point 1 is not on"):
        curve.from_edwards(x[:2], [y[0], y[1] ^ 2])
