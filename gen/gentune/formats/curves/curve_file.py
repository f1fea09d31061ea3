"""Reads a curve file in any format, which its content decides. Each yields a record to validate."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from gentune.errors import InputError
from gentune.formats.curves import catalog, openssl_text, pem
from gentune.formats.curves.der import Part, der_parts, looks_like_der
from gentune.formats.curves.record import Record, target_from_record
from gentune.formats.curves.std_curves import is_std_curve, json_entries, std_curve_record
from gentune.formats.curves.toml_file import toml_record
from gentune.formats.curves.unsupported import NoBinaryCurve
from gentune.formats.text_file import decode_text, read_bytes
from gentune.messages import Notify, ignore, located, quoted
from gentune.reference.target import Target

# The start of JSON, or of a comment in front of it.
_JSON = re.compile(r"\s*(\{|\[\s*[{\]]|/[/*](?![\s\S]*-----BEGIN))")
_MARKDOWN_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_MOST_VALIDATED = 8
_MOST_LISTED = 60


def read_curve_file(path: Path, notify: Notify = ignore, choice: str = "") -> Target:
    """`choice` is the name or the number of one curve, in a file that holds several."""
    origin = str(path)
    with located(origin):
        data = read_bytes(path)
        text = "" if looks_like_der(data) else _MARKDOWN_FENCE.sub(" ", decode_text(data))
    if _JSON.match(text):
        return _read_json(path, text, notify, choice)
    with located(origin):
        note = partial(_note, notify, origin)
        records = _text_records(text, note) if text else _distinct([der_parts(data)], note)
    # Parameters and a key may spell one curve in two ways, which only validation shows.
    found = [_validated(record, origin, path.stem, notify) for record in records]
    targets = list({target.curve: target for target in found}.values())
    return targets[_chosen(path, [target.name for target in targets], choice)]


def _note(notify: Notify, origin: str, note: str) -> None:
    notify(f"{origin}: {note}")


def _read_json(path: Path, text: str, notify: Notify, choice: str) -> Target:
    with located(str(path)):
        entries = json_entries(text)
    names = [name if isinstance(name := entry.get("name"), str) else "" for entry in entries]
    index = _chosen(path, names, choice)
    record, origin = entries[index], f"{path}#{choice}" if choice else str(path)
    if is_std_curve(record):
        with located(origin):
            record = std_curve_record(record)
    # The stem of a whole database would give all its curves one name.
    return _validated(record, origin, (choice and names[index]) or path.stem, notify)


def _text_records(text: str, notify: Notify) -> list[Record]:
    try:
        return [toml_record(text)]
    except InputError:
        if data := pem.unarmoured_der(text):
            return _distinct([der_parts(data)], notify)
        # A mistyped TOML file must not pass for another curve that its comments quote.
        if records := _distinct(_blocks(re.sub("(?<!PKCS )#.*", "", text)), notify):
            return records
        raise


def _blocks(text: str) -> Iterator[Iterable[Part]]:
    """The PEM blocks and OpenSSL's text dumps."""
    for begin in (pem.BEGIN, openssl_text.BEGIN):
        starts = [match.start() for match in begin.finditer(text)]
        for start, end in pairwise([*starts, len(text)]):
            block = text[start:end]
            is_pem = begin is pem.BEGIN
            yield pem.pem_parts(block) if is_pem else [partial(openssl_text.text_record, block)]


def _distinct(blocks: Iterable[Iterable[Part]], notify: Notify) -> list[Record]:
    """The different curves. A block, or one certificate in it, may have none."""
    records: list[Record] = []
    skipped: list[NoBinaryCurve] = []

    @contextmanager
    def skipping() -> Iterator[None]:
        try:
            yield
        except NoBinaryCurve as refusal:
            skipped.append(refusal)

    for block in blocks:
        with skipping():
            for part in block:
                with skipping():
                    if (record := part()) not in records:
                        records.append(record)
                if len(records) > _MOST_VALIDATED:
                    raise InputError(
                        f"the file holds more than {_MOST_VALIDATED} curves",
                        "Copy the one that you want to a file of its own.",
                    )
    if skipped and not records:
        raise skipped[0]
    if skipped:
        notify(f"part of the file is skipped: {skipped[0].cause}")
    return records


def _chosen(path: Path, names: Sequence[str], choice: str) -> int:
    """The index of the one curve that the choice leaves."""
    matches = [
        index
        for index, name in enumerate(names)
        if not choice or choice == str(index + 1) or catalog.same_name(choice, name)
    ]
    if len(matches) > 1:
        matches = [index for index in matches if names[index] == choice != ""] or matches
    if len(matches) == 1:
        return matches[0]
    if not choice:
        cause = f"the file holds {len(names)} curves"
    else:
        cause = f"{len(matches) or 'no'} curves in the file are called {quoted(choice)}"
    listed = [f"{i:3} {quoted(name)}" for i, name in enumerate(names[:_MOST_LISTED], 1)]
    hint = [f"Choose one as {path}#NAME or {path}#NUMBER:", *listed]
    raise InputError(f"{path}: {cause}", "\n".join(hint + ["..."] * (len(names) > len(listed))))


def _validated(record: Record, origin: str, default_name: str, notify: Notify) -> Target:
    """The target, under its canonical name unless the record chooses a name of its own."""
    target = target_from_record(record, origin, notify, default_name)
    for label in dict.fromkeys((target.name, *target.aliases, target.oid)):
        namesake = catalog.find(label)
        if namesake and namesake.curve != target.curve:
            notify(
                f"warning: {origin}: {quoted(label)} names the standard curve {namesake.name}, "
                "whose numbers differ; the file's numbers are used"
            )
    has_own_name = "name" in map(str.lower, record) and not catalog.find(target.name)
    standard = next((each for each in catalog.every_curve() if each.curve == target.curve), None)
    if standard and not has_own_name:
        return replace(standard, edwards=target.edwards or standard.edwards)
    # Other programs would take a borrowed OID at its word.
    borrowed = catalog.find(target.oid) not in (None, standard)
    return catalog.recognised(replace(target, oid="") if borrowed else target)
