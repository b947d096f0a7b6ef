"""Makes an entry of one flat record, whichever service named its fields."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import orjson

from folkmark.formats.entry import Entry, Skipped
from folkmark.formats.folders import (
    ARCHIVE_FOLDERS,
    STARRED_FOLDER,
    STATE_FOLDERS,
    UNREAD_FOLDERS,
    own_folders,
)
from folkmark.formats.times import read_time

# In lower case and without separators. Where a record has two names for a field, its first counts.
_FIELD_NAMES = {
    "url": "url href uri link address",
    "title": "title name",
    "description": "description excerpt selection",
    "extended": "extended",
    "notes": "notes note",
    "highlights": "highlights annotations",
    "tags": "tags tag tagnames labels",
    "folder": "folder",
    "folders": "folders",
    "added": "added time timeadded timestamp created createdat dateadded date",
    "modified": "modified updatedat datemodified lastmodified",
    "shared": "shared",
    "private": "private",
    "unread": "unread toread",
    "archived": "archived",
    "read": "isarchived isread",
    "status": "status",
    "starred": "starred isstarred isfav favorite favourite favourited",
    "user": "user",
    "captured": "capturedfields",
    "text": "text textcontent",
    "content": "content",
}
_FIELDS = {name: field for field, names in _FIELD_NAMES.items() for name in names.split()}
_TEXT_FIELDS = frozenset({"url", "title", "description", "notes", "user", "text"})
_SERVICE_FIELDS = frozenset(
    {"private", "read", "status", "starred", "folder", "folders", "highlights", "content"}
)
_FLAGS = {
    **dict.fromkeys(["1", "1.0", "true", "t", "yes", "y", "wahr", "vrai", "verdadero"], True),
    **dict.fromkeys(["0", "0.0", "false", "f", "no", "n", "falsch", "faux", "falso"], False),
}
_WALLABAG_UNTITLED = "No title found"
_LABEL_LENGTH = 200


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """A field's or a state's name without the differences that typing makes."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


@lru_cache(maxsize=1024)
def field_of(name: str) -> str | None:
    return _FIELDS.get(plain_name(name))


def read_record(
    record: object,
    place: str,
    *,
    folders: tuple[str, ...] = (),
    tag_separator: str = ",",
    day_first: bool | None = None,
) -> Entry | Skipped:
    if not isinstance(record, dict):
        return Skipped(place, str(record)[:_LABEL_LENGTH], "This is not a bookmark.")
    fields: dict[str, Any] = {}
    for name, value in record.items():
        if value is not None and value != "" and (field := field_of(name)) and field not in fields:
            fields[field] = value
    if "href" in record and "title" not in fields:  # Pinboard's names
        fields["title"] = fields.pop("description", "")
        fields["description"] = fields.pop("extended", "")
        tag_separator = " "
    try:
        entry = _entry(fields, folders, tag_separator, day_first)
    except ValueError as error:
        return skipped(place, fields.get("url") or fields.get("title", ""), str(error))
    entry.place = place
    return entry


def skipped(place: str, label: object, reason: str) -> Skipped:
    return Skipped(place, str(label)[:_LABEL_LENGTH], reason)


def split_tags(written: str, separator: str = ",") -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, written.split(separator))))


def read_flag(value: object, field: str) -> bool | None:
    if value is None or isinstance(value, bool):
        return value
    if value in ("0", "1"):  # The usual case, so it is spared the rest.
        return value == "1"
    written = str(value).strip().lower()
    if written and written not in _FLAGS:
        raise ValueError(f"“{field}” must be true or false, not “{written[:_LABEL_LENGTH]}”.")
    return _FLAGS.get(written)


def _entry(
    fields: Mapping[str, Any], folders: tuple[str, ...], tag_separator: str, day_first: bool | None
) -> Entry:
    entry = Entry("", folders=folders)
    for field, value in fields.items():
        if field in _TEXT_FIELDS:
            setattr(entry, field, value if type(value) is str else _text(value, field))
        elif field in {"added", "modified"}:
            setattr(entry, field, read_time(value, day_first))
        elif field in {"tags", "captured"}:
            setattr(entry, field, _names(value, field, tag_separator))
        elif field == "shared":
            entry.shared = read_flag(value, field)
        elif field in {"unread", "archived"}:
            setattr(entry, field, bool(read_flag(value, field)))
    entry.url = entry.url.strip()
    if not entry.url:
        raise ValueError("It has no address.")
    if not _SERVICE_FIELDS.isdisjoint(fields):
        _apply_service_fields(entry, fields)
    return entry


def _apply_service_fields(entry: Entry, fields: Mapping[str, Any]) -> None:
    """The fields that an entry holds under another name, or the other way round."""
    get = fields.get
    if (private := read_flag(get("private"), "private")) is not None:
        entry.shared = not private and entry.shared is not False
    if (read := read_flag(get("read"), "archived")) is not None:
        entry.archived = read
        entry.unread = entry.unread if "unread" in fields else not read
    if "folders" in fields:
        entry.folders = _names(fields["folders"], "folders", "/")
    if "status" in fields:
        set_state(entry, str(fields["status"]))
    if _FLAGS.get(str(get("starred")).strip().lower()):
        set_state(entry, STARRED_FOLDER)
    if "folder" in fields:
        folder = _text(fields["folder"], "folder")
        if not set_state(entry, folder):
            entry.folders = own_folders(folder.split("/"))
    if "highlights" in fields:
        _add_notes(entry, *_highlights(fields["highlights"]))
    if isinstance(get("content"), str):
        from folkmark.formats.markup import html_to_text

        entry.text = html_to_text(fields["content"])
        entry.title = "" if entry.title == _WALLABAG_UNTITLED else entry.title


def set_state(entry: Entry, folder: str) -> bool:
    """Apply the state that a read-later service's folder stands for; false for a real folder."""
    name = plain_name(folder)
    entry.unread |= name in UNREAD_FOLDERS
    entry.archived |= name in ARCHIVE_FOLDERS
    if name == STARRED_FOLDER:
        # As a tag, a star would be shared with the bookmark and suggested for other pages.
        _add_notes(entry, "Starred")
    return name in STATE_FOLDERS


def _add_notes(entry: Entry, *paragraphs: str) -> None:
    entry.notes = "\n\n".join(filter(None, [entry.notes, *paragraphs]))


def _text(value: object, field: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict):
        raise ValueError(f"“{field}” must be text.")
    return "" if value is None or value is False else str(value)


def _names(value: object, field: str, separator: str) -> tuple[str, ...]:
    """Names from a list of strings or of objects, from such a list in a cell, or from text."""
    if isinstance(value, str) and value.lstrip().startswith(('["', "[]")):
        try:
            value = orjson.loads(value)
        except orjson.JSONDecodeError:
            return split_tags(value, separator)
    if not isinstance(value, list):
        return split_tags(_text(value, field), separator)
    names = [item if type(item) is str else _name(item, field) for item in value]
    return tuple(filter(None, map(str.strip, names)))


def _name(item: object, field: str) -> str:
    return _text(item.get("name") or item.get("label") if isinstance(item, dict) else item, field)


def _highlights(value: object) -> list[str]:
    """Quoted passages, each followed by the user's remark on it."""
    if not isinstance(value, list):
        return [_text(value, "highlights").strip()]
    return [
        f"{mark}{item[key]}"
        for item in value
        if isinstance(item, dict)
        for key, mark in (("quote", "> "), ("text", ""))
        if item.get(key)
    ]
