"""gen-tune in the tests' own process, which saves its start where a test needs no other."""

import io
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

from gentune.cli import main


def called(*arguments, status=0):
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            returned = main([*map(str, arguments)])
        except SystemExit as stop:
            returned = stop.code
    assert returned == status, errors.getvalue()
    return SimpleNamespace(stdout=output.getvalue(), stderr=errors.getvalue())
