"""A user's tags: their spellings, their counts and their links to bookmarks."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, func, select

from folkmark.errors import InvalidInputError, NotFoundError
from folkmark.formats.tagnames import tag_key
from folkmark.library.bookmarks import Bookmark
from folkmark.library.drafts import checked_tags
from folkmark.library.users import User
from folkmark.storage.columns import now
from folkmark.storage.database import batches, execute, execute_many, insert_tuples, writing
from folkmark.storage.tables import bookmark_tags, tags


class Tag(NamedTuple):
    id: int
    key: str
    name: str
    uses: int
    added: datetime


_OWN = select(*tags.c[Tag._fields]).where(tags.c.user_id == bindparam("user_id"))
_KNOWN = select(tags.c.key, tags.c.id, tags.c.name).where(
    tags.c.user_id == bindparam("user_id"), tags.c.key.in_(bindparam("keys", expanding=True))
)
_INSERT = tags.insert().returning(tags.c.key, tags.c.id)
_COUNT = (
    tags.update().where(tags.c.id == bindparam("tag")).values(uses=tags.c.uses + bindparam("more"))
)
_UNLINK = bookmark_tags.delete().where(
    bookmark_tags.c.tag_id == bindparam("tag"), bookmark_tags.c.bookmark_id == bindparam("bookmark")
)


class Vocabulary:
    """The user's tags among those that one write touches."""

    def __init__(self, user: User, *names: Iterable[str]) -> None:
        self._user = user
        self._ids: dict[str, int] = {}
        self.names: dict[str, str] = {}
        """Display spellings by key."""
        for keys in batches({tag_key(name) for group in names for name in group}):
            for key, tag_id, name in execute(_KNOWN, {"user_id": user.id, "keys": keys}):
                self._ids[key], self.names[key] = tag_id, name

    def spelled(self, names: Iterable[str]) -> list[str]:
        """Each as the user first spelled it."""
        return [self.names.setdefault(tag_key(name), name) for name in names]

    def relink(self, pairs: Iterable[tuple[Bookmark | None, Bookmark | None]]) -> None:
        """Bring links and counts in line with each bookmark's change, from before to after."""
        gained: list[tuple[str, int]] = []
        lost: list[tuple[str, int]] = []
        for before, after in pairs:
            old = [tag_key(name) for name in before.tags] if before else []
            new = [tag_key(name) for name in after.tags] if after else []
            if after:
                gained += [(key, after.id) for key in new if key not in old]
            if before:
                lost += [(key, before.id) for key in old if key not in new]
        counts = Counter(key for key, _ in gained)
        counts.subtract(key for key, _ in lost)
        known = [
            {"tag": self._ids[key], "more": n} for key, n in counts.items() if key in self._ids
        ]
        execute_many(_COUNT, known)
        self.create({key: count for key, count in counts.items() if key not in self._ids})
        execute_many(_UNLINK, [{"tag": self._ids[key], "bookmark": link} for key, link in lost])
        links = [(self._ids[key], bookmark_id) for key, bookmark_id in gained]
        insert_tuples("bookmark_tags", ("tag_id", "bookmark_id"), links)

    def create(self, uses: dict[str, int]) -> None:
        common = {"user_id": self._user.id, "added": now()}
        rows = [
            {"key": key, "name": self.names[key], "uses": n, **common} for key, n in uses.items()
        ]
        if rows:
            self._ids.update((key, tag_id) for key, tag_id in execute(_INSERT, rows))


def one_tag(field: str, typed: str) -> str:
    """The single tag that was typed into this field."""
    try:
        names = checked_tags([typed])
    except InvalidInputError as error:
        raise InvalidInputError(field, str(error)) from None
    if len(names) != 1:
        raise InvalidInputError(field, "Enter one tag, without a comma.")
    return names[0]


def create_tag(user: User, typed: str) -> Tag:
    """The user's tag of this name, made if need be."""
    name = one_tag("name", typed)
    with writing(user.id):
        if not find_tag(user, name):
            vocabulary = Vocabulary(user)
            vocabulary.spelled([name])
            vocabulary.create({tag_key(name): 0})
        return _tags(user, tags.c.key == tag_key(name))[0]


def find_tag(user: User, name: str) -> Tag | None:
    return next(iter(_tags(user, tags.c.key == tag_key(name))), None)


def get_tag(user: User, tag_id: int) -> Tag:
    for tag in _tags(user, tags.c.id == tag_id):
        return tag
    raise NotFoundError("There is no such tag in your library.")


def used_tags(user: User, *, containing: str = "", limit: int | None = None) -> list[Tag]:
    """Most used first. With `containing`, those that start with it come before the rest."""
    found = _OWN.where(tags.c.uses > 0)
    if part := tag_key(containing.strip().replace(" ", "-")):
        found = found.where(tags.c.key.contains(part, autoescape=True))
        found = found.order_by(tags.c.key.startswith(part, autoescape=True).desc())
    found = found.order_by(tags.c.uses.desc(), tags.c.id).limit(limit)
    return list(map(Tag._make, execute(found, {"user_id": user.id}).all()))


def list_tags(
    user: User, limit: int, offset: int
) -> tuple[int, Sequence[tuple[int, str, datetime]]]:
    """The number of all tags, unused ones too, and one page of (id, name, added), oldest first."""
    own = tags.c.user_id == user.id
    page = select(tags.c.id, tags.c.name, tags.c.added).where(own).order_by(tags.c.id)
    rows = execute(page.limit(limit).offset(offset)).all()
    return execute(select(func.count()).where(own)).scalar_one(), rows


def respell(user: User, names: Iterable[str]) -> list[int]:
    """Make these the display spellings. Returns the bookmarks that must be saved to show that."""
    changed: list[int] = []
    for name in names:
        tag = tags.update().where(tags.c.user_id == user.id, tags.c.key == tag_key(name))
        changed += execute(tag.values(name=name).returning(tags.c.id)).scalars()
    return tagged_ids(changed)


def tagged_ids(tag_ids: Collection[int]) -> list[int]:
    linked = select(bookmark_tags.c.bookmark_id).where(bookmark_tags.c.tag_id.in_(tag_ids))
    return sorted(set(execute(linked).scalars()))


def _tags(user: User, condition: ColumnElement[bool]) -> list[Tag]:
    return list(map(Tag._make, execute(_OWN.where(condition), {"user_id": user.id})))
