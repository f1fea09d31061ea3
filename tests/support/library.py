"""Emits a bundle, compiles it for this machine, and calls its functions through ctypes."""

import ctypes
from functools import cache

from gentune.backends.kernels import ALL_KERNELS
from gentune.codegen.bundle import Options, make_bundle
from gentune.codegen.memory import HEADER_BYTES
from gentune.families.registry import family_of
from gentune.formats.curves.target import load_target
from gentune.formats.shipped import complete_plan
from gentune.plan import Plan
from gentune.toolchain.compiler import find_compiler
from gentune.toolchain.machine import Machine
from gentune.toolchain.temporary import temporary_directory

RANDOM = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)


@cache
def host():
    return Machine(find_compiler())


def native_kernels():
    return [kernel.name for kernel in host().kernels]


def kernels_for(target):
    """With those that only some fields have."""
    return [name for name, kernel in family_of(target).kernels.items() if host().runs(kernel)]


def main_kernels():
    """The widest kernel of each back end that runs here: the ones that users get."""
    by_width = sorted(host().kernels, key=lambda kernel: kernel.lanes)
    return list({kernel.backend.name: kernel.name for kernel in by_width}.values())


def bundle_of(target, kernels=None, ops=(), entries=None, **settings):
    """`entries` are kernel plans to use in place of shipped, and `settings` are the plan's own."""
    chosen = [ALL_KERNELS[name] for name in kernels or native_kernels()]
    plan = complete_plan(Plan(target, entries or {}, **settings), chosen)
    return make_bundle(plan, Options("t", chosen, ops, order=plan.order))


def build(target, kernels=None, ops=(), entries=None, **settings):
    """A library for a target or its name."""
    target = load_target(target) if isinstance(target, str) else target
    bundle = bundle_of(target, kernels, ops, entries, **settings)
    with temporary_directory(bundle.files) as folder:
        code = ctypes.CDLL(str(_linked(folder, folder / "t.so", ["-shared"])))
    return Library(target, code, list(kernels or native_kernels()), bundle.files)


def _linked(folder, program, flags, *sources):
    objects = host().compiler.compile(sorted(folder.glob("*.c")), folder, ["-fPIC"])
    return host().compiler.link([*sources, *objects], program, flags)


def pack(values, width):
    """Integers or byte strings, as items in a buffer."""
    data = b"".join(v if isinstance(v, bytes) else v.to_bytes(width) for v in values)
    return (ctypes.c_char * len(data)).from_buffer_copy(data)


def split(buffer, width):
    data = bytes(buffer)
    return [data[i : i + width] for i in range(0, len(data), width)]


def junk(size):
    return pack([b"\xa5" * size], size)


class Library:
    def __init__(self, target, code, kernels, files=None):
        self.target, self.code, self.kernels, self.files = target, code, kernels, files
        code.t_context_init.restype = ctypes.c_void_p
        code.t_kernel.restype = code.t_kernel_name.restype = ctypes.c_char_p
        code.t_context_bytes.restype = ctypes.c_size_t

    def output_of(self, source, *flags):
        """Of a program that stands beside the self-test, and is linked with the same objects."""
        with temporary_directory(self.files | {"selftest/main.c": source.read_text()}) as folder:
            main = folder / "selftest" / "main.c"
            return host().output(_linked(folder, folder / "main", [f"-I{folder}", *flags], main))

    def contexts(self):
        """One for each kernel, and the default."""
        return [Context(self, kernel) for kernel in (*self.kernels, None)]


class Context:
    def __init__(self, library, kernel=None):
        self.library, self.target = library, library.target
        size = library.code.t_context_bytes()
        self.memory = (ctypes.c_char * (size + 1))()
        start = ctypes.c_void_p(ctypes.addressof(self.memory) + 1)
        name = kernel and kernel.encode()
        self.pointer = ctypes.c_void_p(
            library.code.t_context_init(start, ctypes.c_size_t(size), name)
        )
        assert self.pointer, f"{kernel} does not run"
        self.kernel = library.code.t_kernel(self.pointer).decode()
        assert kernel in (None, self.kernel)
        self.lanes = ALL_KERNELS[self.kernel].lanes

    def scratch(self):
        """What follows the context's header, which holds only pointers and counts."""
        start = self.pointer.value - ctypes.addressof(self.memory) + HEADER_BYTES
        return bytes(self.memory)[start:].rstrip(b"\0")

    def call(self, function, *arguments):
        arguments = [ctypes.c_size_t(x) if isinstance(x, int) else x for x in arguments]
        return getattr(self.library.code, f"t_{function}")(self.pointer, *arguments)

    def field(self, op, *columns):
        width, n = self.target.field.byte_length, len(columns[0])
        result = junk(n * width)
        self.call(f"field_{op}", result, *(pack(column, width) for column in columns), n)
        return [int.from_bytes(item) for item in split(result, width)]
