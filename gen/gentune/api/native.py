"""Calls a shared library's functions. ctypes releases the GIL for the length of each.

No Python runs beneath them: an exception there, as from Ctrl-C, could not pass through C.
"""

import ctypes
from collections.abc import Callable, Sequence
from itertools import count, takewhile
from typing import Any, NamedTuple, cast

from gentune.api.build import PREFIX
from gentune.api.items import Array
from gentune.errors import ToolError

Argument = Array | int | bytes


class _Context(NamedTuple):
    pointer: ctypes.c_void_p
    memory: object  # lives as long as the pointer does


class Native:
    """Each call borrows a context of its own, so any number of threads may share this."""

    def __init__(self, code: ctypes.CDLL) -> None:
        self._code = code
        self._idle: list[_Context] = []
        name_of = self._function("kernel_name", ctypes.c_char_p)
        names = takewhile(bool, (name_of(ctypes.c_size_t(i)) for i in count()))
        self.kernels: list[str] = [name.decode() for name in names]

    def call(self, name: str, arguments: Sequence[Argument], random: bool = False) -> int:
        """The arrays must be contiguous and long enough. `random` adds the system's source.
        What it returns has a meaning only if the function returns an int."""
        words, failed = list(map(_for_c, arguments)), ctypes.c_int()
        if random:
            words += [self._function("system_random", None), ctypes.byref(failed)]
        try:
            context = self._idle.pop()
        except IndexError:
            context = self._new_context()
        returned: int = self._function(name, ctypes.c_int)(context.pointer, *words)
        self._idle.append(context)
        if failed:
            raise OSError(f"{name} failed, as the system's random source did")
        return returned

    def _new_context(self) -> _Context:
        size = ctypes.c_size_t(self._function("context_bytes", ctypes.c_size_t)())
        memory = ctypes.create_string_buffer(size.value)
        pointer = self._function("context_init", ctypes.c_void_p)(memory, size, None)
        if not pointer:
            raise ToolError("no kernel of this library runs on this CPU.", "Load it again.")
        return _Context(ctypes.c_void_p(pointer), memory)

    def _function(self, name: str, returns: type | None) -> Callable[..., Any]:
        function: Any = getattr(self._code, f"{PREFIX}_{name}")
        function.restype = returns
        return cast("Callable[..., Any]", function)


def _for_c(argument: Argument) -> object:
    if isinstance(argument, int):
        return ctypes.c_size_t(argument)
    return argument if isinstance(argument, bytes) else ctypes.c_void_p(argument.ctypes.data)
