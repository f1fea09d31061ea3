"""What a bundle takes of a microcontroller, read from the objects that a compiler makes of it."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from gentune.errors import ToolError
from gentune.toolchain.compiler import Compiler
from gentune.toolchain.constant_time import bundle_prefix
from gentune.toolchain.divisions import library_sources
from gentune.toolchain.temporary import temporary_directory

_ALLOCATED = 2  # a section's flag
_FLAGS = ("-ffunction-sections", "-fdata-sections", "-fno-lto")
# An array's size can be read from an object, whatever CPU it is for.
_PROBE = """#include "{prefix}.h"
char context[{macro}_CONTEXT_BYTES] = {{1}}, stack[{macro}_STACK_BYTES] = {{1}};
#ifdef __OPTIMIZE__
char optimised = 1;
#endif
"""

Section = tuple[int, int]  # an object's number, and its own


class Sizes(NamedTuple):
    flash: int  # code and constants, less what a linker's --gc-sections would drop
    context: int
    stack: int
    needs: list[str]  # the symbols that the link must supply
    is_optimised: bool


def bundle_sizes(bundle: Path, compiler: Compiler) -> Sizes:
    prefix = bundle_prefix(bundle)
    probe = _PROBE.format(prefix=prefix, macro=prefix.upper())
    with temporary_directory({"probe/probe.c": probe}) as folder:
        flags = [*_FLAGS, f"-I{bundle.absolute()}"]
        objects = compiler.compile(library_sources(bundle, folder), folder, flags)
        objects += compiler.compile([folder / "probe" / "probe.c"], flags=flags)
        try:
            *library, probed = (ELFFile(io.BytesIO(path.read_bytes())) for path in objects)
        except ELFError:
            raise ToolError(
                "the compiler's objects are not ELF, which is all that `size` reads.",
                "Name the firmware's compiler with --cc, or give clang a --target.",
            ) from None
    arrays = {symbol.name: symbol["st_size"] for symbol in _symbols(probed)}
    flash, needs = _linked(library)
    return Sizes(flash, arrays["context"], arrays["stack"], needs, "optimised" in arrays)


def _symbols(image: Any) -> list[Any]:
    table = image.get_section_by_name(".symtab")
    return list(table.iter_symbols()) if table else []


def _linked(images: Sequence[Any]) -> tuple[int, list[str]]:
    """The bytes that the public functions reach, and the names that no object defines."""
    symbols = list(map(_symbols, images))
    exported = {
        symbol.name: (i, symbol)
        for i, each in enumerate(symbols)
        for symbol in each
        if symbol["st_info"]["bind"] != "STB_LOCAL" and isinstance(symbol["st_shndx"], int)
    }
    tables = {
        (i, table["sh_info"]): table
        for i, image in enumerate(images)
        for table in image.iter_sections()
        if table["sh_type"] in ("SHT_REL", "SHT_RELA")
    }

    def read_by(section: Section) -> Iterator[tuple[int, Any]]:
        for relocation in tables[section].iter_relocations() if section in tables else ():
            symbol = symbols[section[0]][relocation["r_info_sym"]]
            yield (
                exported.get(symbol.name, (section[0], symbol))
                if symbol["st_shndx"] == "SHN_UNDEF"
                else (section[0], symbol)
            )

    reached, needs = set[Section](), set[str]()
    waiting = [
        x for name, x in exported.items() if name == "used" or x[1]["st_info"]["type"] == "STT_FUNC"
    ]
    while waiting:
        i, symbol = waiting.pop()
        if symbol["st_shndx"] == "SHN_UNDEF":
            needs.add(symbol.name)
        elif isinstance(symbol["st_shndx"], int) and (i, symbol["st_shndx"]) not in reached:
            reached.add((i, symbol["st_shndx"]))
            waiting += read_by((i, symbol["st_shndx"]))
    sections = (images[i].get_section(index) for i, index in reached)
    kept = (x for x in sections if x["sh_flags"] & _ALLOCATED and x["sh_type"] != "SHT_NOBITS")
    flash = sum(x["sh_size"] + -x["sh_size"] % max(1, x["sh_addralign"]) for x in kept)
    return flash, sorted(needs - {""})
