"""Finds the fastest arithmetic for a binary field on a CPU and writes it as constant-time C."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = ["InputError", "Library", "ToolError", "emit", "formula", "load", "select", "tune"]

from gentune.errors import InputError, ToolError

if TYPE_CHECKING:
    from gentune.api.functions import emit, tune
    from gentune.api.library import Library, load
    from gentune.tracing.element import select
    from gentune.tracing.formula import formula
else:

    def __getattr__(name: str) -> object:
        """Imports the API on first use, so that the commands start without it."""
        if name not in __all__:
            raise AttributeError(f"module 'gentune' has no attribute {name!r}")
        homes = {"emit": "api.functions", "tune": "api.functions"}
        homes |= {"formula": "tracing.formula", "select": "tracing.element"}
        return getattr(import_module(f"gentune.{homes.get(name, 'api.library')}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
