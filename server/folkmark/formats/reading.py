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

from folkmark import limits
from folkmark.errors import InvalidInputError
from folkmark.formats import jsonfiles, netscape, tables, xmlfiles
from folkmark.formats.entry import Entry, Skipped
from folkmark.formats.source import DamagedFileError, Source

_ZIP, _FIREFOX_BACKUP = b"PK\x03\x04", b"mozLz40\0"
_SPREADSHEET = "This is a spreadsheet. Save it as CSV, and import that."
_EXPORT_INSTEAD = "This is a browser's own database. Export its bookmarks as HTML, and import that."
_OTHER_FILES = {
    b"SQLite format 3": _EXPORT_INSTEAD,
    b"bplist": _EXPORT_INSTEAD,
    b"\xd0\xcf\x11\xe0": _SPREADSHEET,
    b"\x1f\x8b": "The file is compressed with gzip. Unpack it, and import what it holds.",
}
_TOO_LARGE = f"Unpacked, the file is larger than {limits.UPLOAD_BYTES // limits.MEGABYTE} MB."
_MEMBER_SUFFIXES = (".csv", ".html", ".htm", ".xml", ".jsonl", ".json")
_MOST_MEMBERS = 1000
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
    if start.startswith(_ZIP):
        yield from _with_a_link(_read_zip(path))
    elif start.startswith(_FIREFOX_BACKUP):
        yield from _read(partial(io.BytesIO, _unpack_firefox_backup(path)))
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
            try:
                yield from records
            except DamagedFileError as error:
                yield Skipped("the rest of the file", "", str(error))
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
            for member in _exports_in(archive):
                try:
                    for record in _read(partial(archive.open, member)):
                        place = f"{member.filename}, {record.place}"
                        yield replace(record, place=place)
                except InvalidInputError as error:
                    yield Skipped(member.filename, "", str(error))
    # zipfile raises RuntimeError for a password and for a compression that it does not know.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise DamagedFileError("The zip file is damaged or has a password.") from None


def _exports_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Tables first, so that a bookmark is known before its highlights are merged into it."""
    if {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
        raise InvalidInputError("file", _SPREADSHEET)
    members = [
        member
        for suffix in _MEMBER_SUFFIXES
        for member in archive.infolist()
        if member.filename.lower().endswith(suffix)
        and not member.filename.startswith("__MACOSX/")
        # Only these two kinds are unpacked a little at a time.
        and member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    ]
    if len(members) > _MOST_MEMBERS:
        raise InvalidInputError("file", f"The zip file holds more than {_MOST_MEMBERS:,} exports.")
    # zipfile never yields more of a member than its declared size.
    if sum(member.file_size for member in members) > limits.UPLOAD_BYTES:
        raise InvalidInputError("file", _TOO_LARGE)
    return members


def _unpack_firefox_backup(path: Path) -> bytes:
    import lz4.block

    block = path.read_bytes()[len(_FIREFOX_BACKUP) :]
    if int.from_bytes(block[:4], "little") > limits.UPLOAD_BYTES:
        raise InvalidInputError("file", _TOO_LARGE)
    try:
        return bytes(lz4.block.decompress(block))
    except (lz4.block.LZ4BlockError, ValueError):
        raise InvalidInputError("file", "The Firefox backup is damaged.") from None
