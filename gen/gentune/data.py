"""Finds the data folders, inside an installed package or beside it, and the user's cache."""

import os
from pathlib import Path


def data_folder(name: str) -> Path:
    package = Path(__file__).resolve().parent
    installed = package / "_data" / name
    return installed if installed.is_dir() else package.parents[1] / name


def cache_folder() -> Path:
    if chosen := os.environ.get("GENTUNE_CACHE"):
        return Path(chosen)
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gen-tune"
    except RuntimeError:  # a container's user may have no home
        return Path(".cache") / "gen-tune"
