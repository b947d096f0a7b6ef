"""A bookmark as files carry it."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(slots=True)
class Entry:
    """One bookmark read from a file or written to one. Nothing in it is validated yet."""

    url: str
    title: str = ""
    description: str = ""
    notes: str = ""
    tags: tuple[str, ...] = ()
    """As the file spells them."""
    folders: tuple[str, ...] = ()
    """The folders that the user made, outermost first. They become tags."""
    added: datetime | None = None
    """In UTC."""
    modified: datetime | None = None
    shared: bool | None = None
    """None where the file does not say, which imports as private."""
    unread: bool = False
    archived: bool = False
    captured: tuple[str, ...] = ()
    """Which of "title" and "description" came from a private capture, and are never shared."""
    user: str | None = None
    text: str = ""
    """The page's saved main text, where the file has it."""
    place: str = ""
    """Where it stands in the file, for reports: "line 12" or "entry 3"."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that did not become a bookmark, and why."""

    place: str
    label: str
    """Its address or title."""
    reason: str
