"""The command `size`."""

import json

from gentune.api.console import notify
from gentune.api.requests import Size
from gentune.toolchain.compiler import find_compiler
from gentune.toolchain.selftest import bundle_kernels
from gentune.toolchain.sizes import bundle_sizes

VERSION = 1


def size(request: Size) -> None:
    bundle_kernels(request.folder)  # a wrong folder is named before a missing compiler
    compiler = find_compiler(request.cc)
    flash, context, stack, needs, is_optimised = bundle_sizes(request.folder, compiler)
    if not is_optimised:
        notify("warning: the stack's bound holds only for an optimised build; add -Os or -O2")
    if request.json:
        header = {"format": "gen-tune size", "version": VERSION, "compiler": compiler.identity}
        sizes = {"flash": flash, "context": context, "stack": stack, "needs": needs}
        print(json.dumps(header | sizes, indent=1))
        return
    print(compiler.identity)
    print(f"flash   {flash:9,} bytes of code and constants")
    print(f"context {context:9,} bytes of RAM")
    print(f"stack   {stack:9,} bytes of RAM, at most")
    print(f"the link must supply: {', '.join(needs) or 'nothing'}")
