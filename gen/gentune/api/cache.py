"""Keeps shared libraries between runs.

A library is built under a lock and renamed into place, so processes build it once and never see
half of it. Its name ends in the hash of its contents: loading a damaged one could crash Python.
"""

import ctypes
import hashlib
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from gentune.data import cache_folder
from gentune.errors import ToolError

Builder = Callable[[Path], Path]  # builds within a folder, and says where the library is


def cached_library(key: str, build: Builder) -> ctypes.CDLL:
    folder = cache_folder().absolute() / "libraries"
    try:
        return ctypes.CDLL(str(_intact(folder, key) or _add(folder, key, build)))
    except OSError as error:  # read-only, full, or mounted without the right to execute
        message = f"the library is built anew, as {folder} cannot be used: {error}"
        warnings.warn(f"{message}. Set GENTUNE_CACHE to another folder.", stacklevel=4)
    try:
        with tempfile.TemporaryDirectory(prefix="gen-tune-", ignore_cleanup_errors=True) as name:
            return ctypes.CDLL(str(build(Path(name))))
    except OSError as error:
        raise ToolError(
            f"the library cannot be built and loaded: {error}.",
            "Check that the compiler builds for this Python, and that TMPDIR has room.",
        ) from None


def _add(folder: Path, key: str, build: Builder) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder / f"{key}.lock"):
        if another_built := _intact(folder, key):
            return another_built
        with tempfile.TemporaryDirectory(prefix="building-", dir=folder) as name:
            built = build(Path(name))
            return built.replace(folder / _file_name(key, built))


def _intact(folder: Path, key: str) -> Path | None:
    paths = folder.glob(f"{key}-*.so")
    return next((path for path in paths if path.name == _file_name(key, path)), None)


def _file_name(key: str, library: Path) -> str:
    return f"{key}-{hashlib.sha256(library.read_bytes()).hexdigest()[:20]}.so"
