"""Brings a file's bookmarks into libraries, and reports what became of each."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from operator import itemgetter

from folkmark.errors import FolkmarkError, InvalidInputError
from folkmark.formats.entry import Entry, Skipped
from folkmark.library import fetch_queue
from folkmark.library.drafts import Draft, Mode, storable
from folkmark.library.piles import by_owner
from folkmark.library.saving import save_bookmarks
from folkmark.library.users import User, create_user, find_user, get_user
from folkmark.pages.page import CleanPage
from folkmark.storage.columns import now
from folkmark.storage.database import EVERYTHING, writing

LISTED_SKIPS = 1000
# A batch holds up other writers while it is stored, so it is kept to a fraction of a second.
_OWN_CHARACTERS = 2_000_000
_COMMUNITY_CHARACTERS = 5_000_000
_ENTRY_CHARACTERS = 400


@dataclass
class ImportReport:
    added: int = 0
    merged: int = 0
    """Already there, and gained a tag or a field."""
    unchanged: int = 0
    skipped: int = 0
    skips: list[Skipped] = field(default_factory=list)
    """The first LISTED_SKIPS of them."""
    shared: int = 0
    """How many of the added and merged are shared."""
    made_private: int = 0
    """Shared bookmarks that the file has as private, with more tags or text."""

    @property
    def read(self) -> int:
        return self.added + self.merged + self.unchanged + self.skipped

    def skip(self, skipped: Skipped) -> None:
        self.skipped += 1
        if len(self.skips) < LISTED_SKIPS:
            self.skips.append(
                Skipped(skipped.place, storable(skipped.label[:200]), storable(skipped.reason))
            )


def import_entries(
    entries: Iterable[Entry | Skipped],
    user: User | None,
    progress: Callable[[int], object] = lambda read: None,
) -> ImportReport:
    """Import for one user, or with None for the users that the entries name, made as needed.

    Repeating an import changes nothing, so one that was interrupted is simply run again.
    """
    report = ImportReport()
    owned = _with_owners(entries, user, report)
    limit = _OWN_CHARACTERS if user else _COMMUNITY_CHARACTERS
    for group in _groups(owned if user else by_owner(owned), limit):
        # Committing each user's few rows apart would cost more than storing them.
        with nullcontext() if user else writing(EVERYTHING):
            for owner_id, pairs in groupby(group, itemgetter(0)):
                _store(user or get_user(owner_id), [entry for _, entry in pairs], report)
        progress(report.read)
    return report


def _with_owners(
    entries: Iterable[Entry | Skipped], user: User | None, report: ImportReport
) -> Iterator[tuple[int, Entry]]:
    named = cache(_named_user)
    for entry in entries:
        if isinstance(entry, Skipped):
            report.skip(entry)
            continue
        try:
            owner = user or named(entry.user)
        except FolkmarkError as error:
            report.skip(Skipped(entry.place, entry.url, str(error)))
            continue
        # Dated now, undated entries keep the file's order whenever they are stored.
        entry.added = entry.added or now()
        yield owner.id, entry


def _named_user(name: str | None) -> User:
    if not name:
        raise InvalidInputError("user", "The row names no user.")
    return find_user(name) or create_user(name, None)


def _groups(
    owned: Iterable[tuple[int, Entry]], characters: int
) -> Iterator[list[tuple[int, Entry]]]:
    """What each transaction stores."""
    group, size = [], 0
    for owner_id, entry in owned:
        group.append((owner_id, entry))
        size += _ENTRY_CHARACTERS + len(entry.text) + len(entry.description) + len(entry.notes)
        if size >= characters:
            yield group
            group, size = [], 0
    if group:
        yield group


def _store(user: User, entries: list[Entry], report: ImportReport) -> None:
    outcomes = save_bookmarks(user, [_draft(entry) for entry in entries], fetch_queue.GENTLY)
    for entry, outcome in zip(entries, outcomes, strict=True):
        if isinstance(outcome, FolkmarkError):
            report.skip(Skipped(entry.place, entry.url or entry.title, str(outcome)))
        elif outcome.effect == "unchanged":
            report.unchanged += 1
        else:
            report.added += outcome.effect == "added"
            report.merged += outcome.effect == "changed"
            report.shared += outcome.bookmark.shared
            was_shared = outcome.before is not None and outcome.before.shared
            report.made_private += was_shared and not outcome.bookmark.shared


def _draft(entry: Entry) -> Draft:
    return Draft(
        url=entry.url,
        title=entry.title,
        description=entry.description,
        notes=entry.notes,
        tags=entry.all_tags,
        shared=bool(entry.shared),
        unread=entry.unread,
        archived=entry.archived,
        added=entry.added,
        modified=entry.modified,
        mode=Mode.FILL,
        unseen=(
            "" if "title" in entry.captured else None,
            "" if "description" in entry.captured else None,
        ),
        page=CleanPage("", "", entry.text, (), ()) if entry.text else None,
    )
