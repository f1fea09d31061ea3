"""The Python API: `gentune.load`, `gentune.tune` and `gentune.emit`."""

from gentune.api.commands import emit, tune
from gentune.api.library import Library, load

__all__ = ["Library", "emit", "load", "tune"]
