"""Applies an edit that began some time ago without undoing what has changed since."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from folkmark.errors import FolkmarkError
from folkmark.formats.tagnames import tag_key
from folkmark.library.bookmarks import Bookmark, get_bookmark
from folkmark.library.drafts import Draft
from folkmark.library.saving import save_bookmark
from folkmark.library.users import User
from folkmark.storage.database import writing

_SHOWN_IF_SHARED = ("url", "title", "description")
_FIELDS = (*_SHOWN_IF_SHARED, "notes", "shared", "unread", "archived")


class Version(NamedTuple):
    """What a bookmark was when an edit began. It is small enough to travel in a form."""

    digests: dict[str, str]
    tags: list[str]


class ConflictError(FolkmarkError):
    """The edit and a newer one gave a field different values."""

    def __init__(self, newer: dict[str, str], version: Version) -> None:
        super().__init__(
            "Nothing is saved yet: this bookmark changed after you opened it."
            " Take what you want from the newer text below, then save again."
        )
        self.newer = newer
        self.version = version
        """With this, the same edit replaces the newer values, which the user has now seen."""


def version_of(bookmark: Bookmark) -> Version:
    return Version({field: _digest(getattr(bookmark, field)) for field in _FIELDS}, bookmark.tags)


def revise_bookmark(user: User, bookmark_id: int, draft: Draft, opened: Version) -> None:
    """`draft` is the whole form. What the user left alone in it keeps its newer value."""
    with writing(user.id):
        stored = get_bookmark(user, bookmark_id)
        current = version_of(stored).digests
        tags = _merged_tags(opened.tags, draft.tags or (), stored.tags)
        keeps_private = not draft.shared and _adds_what_sharing_shows(draft, opened)
        draft, clashing = replace(draft, id=stored.id, tags=tags), []
        for field in _FIELDS:
            before, typed = opened.digests.get(field), _digest(getattr(draft, field))
            if current[field] in (before, typed):
                continue
            if typed == before:
                setattr(draft, field, None)
            else:
                clashing.append(field)
        if clashing:
            seen = opened.digests | {field: current[field] for field in clashing}
            newer = {field: getattr(stored, field) for field in clashing}
            raise ConflictError(newer, Version(seen, opened.tags))
        if keeps_private:
            # It may have been shared since, but this was typed into a form that said private.
            draft.shared = False
        save_bookmark(user, draft)


def _adds_what_sharing_shows(draft: Draft, opened: Version) -> bool:
    new_tags = set(map(tag_key, draft.tags or ())) - set(map(tag_key, opened.tags))
    return bool(new_tags) or any(
        _digest(getattr(draft, field)) != opened.digests.get(field) for field in _SHOWN_IF_SHARED
    )


def _merged_tags(opened: Sequence[str], typed: Sequence[str], stored: Sequence[str]) -> list[str]:
    before, now = set(map(tag_key, opened)), set(map(tag_key, stored))
    removed_since = before - now
    added_since = [tag for tag in stored if tag_key(tag) not in before]
    return [*(tag for tag in typed if tag_key(tag) not in removed_since), *added_since]


def _digest(value: str | bool) -> str:
    """Without line breaks, which a browser rewrites or drops when it sends a form."""
    return hashlib.sha256("".join(str(value).splitlines()).encode()).hexdigest()[:16]
