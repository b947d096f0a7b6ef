"""What a library holds, at a glance. It is counted again only after a change."""

from typing import NamedTuple

from folkmark.discovery.memory import Memory
from folkmark.library.bookmarks import Bookmark
from folkmark.library.changes import latest_change
from folkmark.library.search.finding import Search, find_bookmarks
from folkmark.library.users import User

_SHOWN = 4


class Stock(NamedTuple):
    """Archived bookmarks are left out."""

    total: int
    unread: int
    untagged: int
    latest: list[Bookmark]


def take_stock(user: User) -> Stock:
    def count() -> Stock:
        total, latest, _ = find_bookmarks(user, Search(), _SHOWN)
        unread = find_bookmarks(user, Search(unread=True), 0).total
        return Stock(total, unread, find_bookmarks(user, Search("!untagged"), 0).total, latest)

    return Memory(user.id).own.made("stock", latest_change(user.id), count)
