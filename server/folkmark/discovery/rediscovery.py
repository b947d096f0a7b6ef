"""Brings a user's own bookmarks back: forgotten ones, and those related to one."""

from functools import partial
from typing import NamedTuple

from folkmark.discovery.memory import Memory
from folkmark.learning.interests.saved import Found, forgotten_saves, related_saves
from folkmark.library.bookmarks import Bookmark, own_bookmarks
from folkmark.library.dismissals import dismissed_keys
from folkmark.library.users import User
from folkmark.storage.columns import now


class Rediscovered(NamedTuple):
    bookmark: Bookmark
    reason: str


def forgotten_bookmarks(user: User, limit: int = 5) -> list[Rediscovered]:
    """The same all day. Archived, dead and dismissed ones stay forgotten."""
    day = now().astimezone().replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
    own, dismissed = Memory(user.id).own, dismissed_keys(user)
    with own.interests.current() as interests:
        choose = partial(forgotten_saves, interests, day, limit * 3, dismissed)
        found = own.made("forgotten", (own.interests.number, day, limit, dismissed), choose)
    alive = (each for each in _read(user, found) if each.bookmark.link_state != "gone")
    return [each for each in alive if not each.bookmark.archived][:limit]


def related_bookmarks(user: User, bookmark: Bookmark, limit: int = 6) -> list[Rediscovered]:
    with Memory(user.id).own.interests.current() as interests:
        found = related_saves(interests, bookmark.id, limit)
    return _read(user, found)


def _read(user: User, found: list[Found]) -> list[Rediscovered]:
    own = own_bookmarks(user, [each.save_id for each in found])
    return [Rediscovered(own[each.save_id], each.reason) for each in found if each.save_id in own]
