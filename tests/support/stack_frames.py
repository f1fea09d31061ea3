"""The stack that a bundle's functions can take, from a compiler's frames and calls.

Nothing is run, so this covers every path, and the kernels of other machines.
"""

import re
from functools import cache, lru_cache

from support.tools import need, run

_RED_ZONE = 128  # that a leaf may use below its frame on x86-64
_CALL = re.compile(r"^\s+(?:callq?|j\w+|bl?)\s+([a-zA-Z_][\w.]*)", re.MULTILINE)
_ADDRESS = re.compile(r"^\s+(?:leaq\s+|adrp?\s+\w+, )([a-zA-Z_][\w.]*)", re.MULTILINE)
_INDIRECT = re.compile(r"^\s+(?:(?:call|jmp)q?\s+\*|bl?r\s)", re.MULTILINE)


@lru_cache(maxsize=1)
def _compiled(source, cc):
    """Each function's frame, and its assembly."""
    compiler, *flags = cc.split()
    assembly = source.with_suffix(".s")
    run(need(compiler), *flags, "-fstack-usage", "-S", source, "-o", assembly)
    frames = {}
    for row in source.with_suffix(".su").read_text().splitlines():
        place, size, _ = row.split("\t")
        name = place.rpartition(":")[2]
        frames[name] = max(int(size), frames.get(name, 0))
    parts = re.split(r"^([a-zA-Z_][\w.]*):", assembly.read_text(), flags=re.MULTILINE)
    return frames, dict(zip(parts[1::2], parts[2::2], strict=True))


def depths(source, cc, routine_bytes=0):
    """For each function. A call through a pointer takes `routine_bytes`."""
    frames, bodies = _compiled(source, cc)

    def frame(name):
        return frames.get(name, frames.get(re.sub(r"\.\d+$", "", name)))

    @cache
    def depth(name, pointed):
        """`pointed` is what a function may take whose address a caller has handed down."""
        if name not in bodies or frame(name) is None or "wipe_stack_top" in name:
            return 0
        body = bodies[name]
        pointed = max([pointed, *(depth(x, 0) for x in _ADDRESS.findall(body) if x != name)])
        below = [depth(x, pointed) for x in _CALL.findall(body) if x != name]
        return frame(name) + 8 + max(_RED_ZONE, *below, pointed * bool(_INDIRECT.search(body)))

    return {name: depth(name, routine_bytes) for name in bodies if frame(name) is not None}
