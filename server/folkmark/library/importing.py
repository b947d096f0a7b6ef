"""Brings a file's bookmarks into libraries, and reports what became of each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from folkmark.errors import FolkmarkError, InvalidInputError
from folkmark.formats.entry import Entry, Skipped
from folkmark.library import fetch_queue
from folkmark.library.drafts import Draft, Mode, storable
from folkmark.library.saving import save_bookmarks
from folkmark.library.users import User, create_user, find_user
from folkmark.pages.page import CleanPage
from folkmark.storage.columns import now
from folkmark.storage.database import EVERYTHING, writing

LISTED_SKIPS = 1000
# A batch holds up other writers while it is stored, so it is kept to a fraction of a second.
_BATCH_CHARACTERS = 1_000_000
_SHARED_COMMIT_CHARACTERS = 5_000_000
_WAITING_CHARACTERS = 250_000_000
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
    importer = _Importer(user, progress)
    for entry in entries:
        if isinstance(entry, Skipped):
            importer.report.skip(entry)
        else:
            importer.add(entry)
    importer.store_all()
    return importer.report


class _Importer:
    """Gathers each user's entries, since one transaction saves for one user."""

    def __init__(self, user: User | None, progress: Callable[[int], object]) -> None:
        self.report = ImportReport()
        self._user, self._progress = user, progress
        self._named: dict[str, User] = {}
        self._waiting: dict[int, list[Entry]] = defaultdict(list)
        self._sizes: Counter[int] = Counter()
        self._size = 0

    def add(self, entry: Entry) -> None:
        try:
            user = self._user or self._owner(entry)
        except FolkmarkError as error:
            self.report.skip(Skipped(entry.place, entry.url, str(error)))
            return
        # Dated now, undated entries keep the file's order whenever they are stored.
        entry.added = entry.added or now()
        size = _ENTRY_CHARACTERS + len(entry.text) + len(entry.description) + len(entry.notes)
        self._waiting[user.id].append(entry)
        self._sizes[user.id] += size
        self._size += size
        if self._sizes[user.id] >= _BATCH_CHARACTERS:
            self._store(user)
            self._progress(self.report.read)
        elif self._size >= _WAITING_CHARACTERS:
            self.store_all()

    def store_all(self) -> None:
        users = {user.id: user for user in ([self._user] if self._user else self._named.values())}
        while self._waiting:
            # Committing each user's few rows apart would cost more than storing them.
            with writing(self._user.id if self._user else EVERYTHING):
                left = self._size - _SHARED_COMMIT_CHARACTERS
                while self._waiting and self._size > left:
                    self._store(users[next(iter(self._waiting))])
            self._progress(self.report.read)

    def _owner(self, entry: Entry) -> User:
        if not entry.user:
            raise InvalidInputError("user", "The row names no user.")
        if entry.user not in self._named:
            self._named[entry.user] = find_user(entry.user) or create_user(entry.user, None)
        return self._named[entry.user]

    def _store(self, user: User) -> None:
        entries = self._waiting.pop(user.id)
        self._size -= self._sizes.pop(user.id)
        outcomes = save_bookmarks(user, [_draft(entry) for entry in entries], fetch_queue.GENTLY)
        for entry, outcome in zip(entries, outcomes, strict=True):
            if isinstance(outcome, FolkmarkError):
                self.report.skip(Skipped(entry.place, entry.url or entry.title, str(outcome)))
            elif outcome.effect == "unchanged":
                self.report.unchanged += 1
            else:
                self.report.added += outcome.effect == "added"
                self.report.merged += outcome.effect == "changed"
                self.report.shared += outcome.bookmark.shared
                was_shared = outcome.before is not None and outcome.before.shared
                self.report.made_private += was_shared and not outcome.bookmark.shared


def _draft(entry: Entry) -> Draft:
    return Draft(
        url=entry.url,
        title=entry.title,
        description=entry.description,
        notes=entry.notes,
        tags=(*entry.tags, *(folder.replace(",", " ") for folder in entry.folders)),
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
