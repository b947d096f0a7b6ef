"""A bookmark as files carry it."""

from dataclasses import dataclass, fields
from datetime import datetime
from operator import attrgetter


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

    @property
    def all_tags(self) -> tuple[str, ...]:
        """The tags, and one for each folder."""
        if not self.folders:
            return self.tags
        return (*self.tags, *(folder.replace(",", " ") for folder in self.folders))


as_tuple = attrgetter(*(field.name for field in fields(Entry)))
"""An entry's fields in order, which are copied several times as fast as the entry."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that did not become a bookmark, and why."""

    place: str
    label: str
    """Its address or title."""
    reason: str
