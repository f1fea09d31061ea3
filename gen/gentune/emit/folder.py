"""Puts a bundle into a folder: all of it or, on any failure, none."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from gentune.emit.bundle import MARK
from gentune.errors import InputError
from gentune.plans.plan import FORMAT

_SOURCE_SUFFIXES = (".c", ".h", ".txt")


def check_writable(folder: Path) -> None:
    """Fail now, rather than after a long search. Leaves nothing behind."""
    with _reporting(folder):
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        with tempfile.TemporaryDirectory(dir=existing, prefix=".gen-tune-"):
            pass


def write_files(folder: Path, files: Mapping[str, str], prefix: str) -> None:
    """Write the files, and remove those that an earlier bundle of this prefix no longer needs."""
    with _reporting(folder):
        replace_files(folder, files, obsolete_files(folder, files, prefix))


def replace_files(folder: Path, files: Mapping[str, str | bytes], obsolete: Sequence[str]) -> None:
    with _reporting(folder):
        _refuse_foreign(folder, files)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".gen-tune-") as name:
            staging = Path(name)
            for i, data in enumerate(files.values()):
                (staging / f"new{i}").write_bytes(data.encode() if isinstance(data, str) else data)
            moves = [(folder / path, staging / f"gone{i}") for i, path in enumerate(obsolete)]
            for i, path in enumerate(map(folder.joinpath, files)):
                path.parent.mkdir(exist_ok=True)
                if not path.exists():
                    moves.append((staging / f"new{i}", path))
                elif path.read_bytes() != (staging / f"new{i}").read_bytes():
                    moves += [(path, staging / f"old{i}"), (staging / f"new{i}", path)]
            _move_all(moves)


def write_file(path: Path, text: str) -> None:
    """Replace one file in a single step, so that a reader sees the old text or the new."""
    with _reporting(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".gen-tune-") as name:
            staged = Path(name) / "new"
            staged.write_bytes(text.encode())
            staged.replace(path)


def obsolete_files(folder: Path, files: Mapping[str, str], prefix: str) -> list[str]:
    """What gen-tune once wrote here under this prefix, and would not write now."""
    folders = sorted({folder, *((folder / name).parent for name in files)})
    paths = (path for each in folders for path in sorted(each.glob("*.[ch]")))
    names = (path.relative_to(folder).as_posix() for path in paths)
    banner = re.compile(rf"/\* {MARK} .*\n.* --prefix {prefix} ")
    return [name for name in names if name not in files and banner.match(_opening(folder / name))]


def differences(folder: Path, files: Mapping[str, str], prefix: str) -> list[str]:
    """A line for each file that `write_files` would change."""
    faults = []
    for name, text in files.items():
        if not (folder / name).is_file():
            faults.append(f"{folder / name} is missing")
        elif (folder / name).read_bytes() != text.encode():
            faults.append(f"{folder / name} is stale or edited")
    leftovers = obsolete_files(folder, files, prefix)
    return faults + [f"{folder / name} is left over from an earlier bundle" for name in leftovers]


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    done = []
    try:
        for source, destination in moves:
            done.append((source, destination))
            shutil.move(source, destination)
    except BaseException:
        for source, destination in reversed(done):
            with suppress(OSError):
                if not source.exists():
                    shutil.move(destination, source)
        raise


def _refuse_foreign(folder: Path, files: Iterable[str]) -> None:
    for path in map(folder.joinpath, files):
        is_source = path.suffix in _SOURCE_SUFFIXES and path.is_file()
        foreign = is_source and _opening(path) and MARK not in _opening(path)
        if foreign or path.is_dir() or (path.name == "plan.json" and _is_other_json(path)):
            raise InputError(
                f"{path} is in the way, and gen-tune did not write it.",
                "Move it, or give -o a folder of the bundle's own.",
            )


def _is_other_json(path: Path) -> bool:
    """A damaged plan may be replaced, but not a whole document of some other kind."""
    try:
        document = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return False
    return not (isinstance(document, dict) and document.get("format") == FORMAT)


def _opening(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file.read(1024).decode(errors="replace")


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write to {path}: {error.strerror or error}.",
            "Give -o a place that you can write to. What was there is unchanged.",
        ) from None
