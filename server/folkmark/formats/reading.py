"""Recognises an export by its content, and reads its bookmarks."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from folkmark.errors import InvalidInputError
from folkmark.formats import archives, jsonfiles, netscape, tables, xmlfiles
from folkmark.formats.entry import Entry, Skipped
from folkmark.formats.source import DamagedFileError, Source

_EXPORT_INSTEAD = "This is a browser's own database. Export its bookmarks as HTML, and import that."
_OTHER_FILES = {
    b"SQLite format 3": _EXPORT_INSTEAD,
    b"bplist": _EXPORT_INSTEAD,
    b"\xd0\xcf\x11\xe0": archives.SPREADSHEET,
    b"\x1f\x8b": "The file is compressed with gzip. Unpack it, and import what it holds.",
}
_MOST_SKIPS_BEFORE_A_LINK = 10_000


def read_entries(path: Path) -> Iterator[Entry | Skipped]:
    """Each record of the file in turn.

    Raises InvalidInputError if the file is no export, holds no link, or passes a limit. The last
    of these can happen after some entries were yielded.
    """
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except OSError as error:
        raise InvalidInputError("file", f"The file cannot be read: {error.strerror}.") from None
    for signature, advice in _OTHER_FILES.items():
        if start.startswith(signature):
            raise InvalidInputError("file", advice)
    if start.startswith(archives.ZIP):
        yield from _with_a_link(_read_zip(path))
    elif start.startswith(archives.FIREFOX_BACKUP):
        yield from _read(partial(io.BytesIO, archives.unpack_firefox_backup(path)))
    else:
        yield from _read(lambda: path.open("rb"))


def _read(open_bytes: Callable[[], IO[bytes]]) -> Iterator[Entry | Skipped]:
    return _with_a_link(_recognise(Source(open_bytes)))


def _recognise(source: Source) -> Iterator[Entry | Skipped]:
    head = source.head
    if not head:
        raise InvalidInputError("file", "The file is empty.")
    if re.match(r'\{|\[\s*([\[{\]"]|$)', head):
        return jsonfiles.read_json(source)
    if head.startswith("<"):
        if netscape.NETSCAPE_START.search(head):
            return netscape.read_netscape(source)
        if re.search(r"<posts[\s>]", head):
            return xmlfiles.read_posts(source)
        if re.search(r"<opml[\s>]", head):
            raise InvalidInputError("file", "This is a list of feeds. Import it on the feeds page.")
        return netscape.read_link_list(source)
    if header := tables.find_header(head):
        return tables.read_table(source, header)
    if netscape.NETSCAPE_START.search(head):
        return netscape.read_netscape(source)
    if re.search(r'^\{"', head, re.MULTILINE):
        return jsonfiles.read_json(source)
    if re.match(r"https?://[^\s,;]+\s*$", head.splitlines()[0], re.IGNORECASE):
        return _read_addresses(source)
    raise InvalidInputError(
        "file",
        "The format is not recognised. Import a bookmarks HTML file, a JSON or XML export, "
        "or a CSV file whose header names a “url” column.",
    )


def _read_addresses(source: Source) -> Iterator[Entry]:
    for number, line in enumerate(source.lines(), 1):
        if address := line.strip():
            yield Entry(address, place=f"line {number}")


def _with_a_link(records: Iterator[Entry | Skipped]) -> Iterator[Entry | Skipped]:
    """The same records, unless none is a link; damage after the first link is one more skip."""
    skips: list[Skipped] = []
    for record in records:
        if isinstance(record, Entry):
            yield from skips
            yield record
            last: Entry | Skipped = record
            try:
                for last in records:
                    yield last
            except DamagedFileError as error:
                yield Skipped(f"everything after {last.place}", "", str(error))
            return
        skips.append(record)
        if len(skips) == _MOST_SKIPS_BEFORE_A_LINK:
            break
    cause = f" At {skips[0].place}: {skips[0].reason}" if skips else ""
    raise InvalidInputError("file", f"No link was found in the file.{cause}")


def _read_zip(path: Path) -> Iterator[Entry | Skipped]:
    """Pocket's download holds several tables and the highlights; Safari's holds an HTML file."""
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archives.exports_in(archive):
                try:
                    for record in _read(partial(archive.open, member)):
                        place = f"{member.filename}, {record.place}"
                        yield replace(record, place=place)
                except InvalidInputError as error:
                    yield Skipped(member.filename, "", str(error))
    # zipfile raises RuntimeError for a password and for a compression that it does not know.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise DamagedFileError("The zip file is damaged or has a password.") from None
