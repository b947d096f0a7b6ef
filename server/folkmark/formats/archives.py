"""Opens the packed files that exports come in, within the limit on an upload."""

import zipfile
from pathlib import Path

from folkmark import limits
from folkmark.errors import InvalidInputError

ZIP, FIREFOX_BACKUP = b"PK\x03\x04", b"mozLz40\0"
SPREADSHEET = "This is a spreadsheet. Save it as CSV, and import that."

_TOO_LARGE = f"Unpacked, the file is larger than {limits.UPLOAD_BYTES // limits.MEGABYTE} MB."
_MEMBER_SUFFIXES = (".csv", ".html", ".htm", ".xml", ".jsonl", ".json")
_MOST_MEMBERS = 1000


def exports_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Tables first, so that a bookmark is known before its highlights are merged into it."""
    if {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
        raise InvalidInputError("file", SPREADSHEET)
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


def unpack_firefox_backup(path: Path) -> bytes:
    import lz4.block

    block = path.read_bytes()[len(FIREFOX_BACKUP) :]
    if int.from_bytes(block[:4], "little") > limits.UPLOAD_BYTES:
        raise InvalidInputError("file", _TOO_LARGE)
    try:
        return bytes(lz4.block.decompress(block))
    except (lz4.block.LZ4BlockError, ValueError):
        raise InvalidInputError("file", "The Firefox backup is damaged.") from None
