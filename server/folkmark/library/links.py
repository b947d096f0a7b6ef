"""The dead-link check: which of a user's links are gone, blocked or down."""

from sqlalchemy import func, select

from folkmark.errors import FolkmarkError
from folkmark.library import fetch_queue
from folkmark.library.bookmarks import ARCHIVED_OR_NOT, all_bookmarks, own_bookmarks
from folkmark.library.users import User
from folkmark.storage.database import current_settings, read_pairs, writing
from folkmark.storage.tables import bookmarks


def require_fetching() -> None:
    if not current_settings().fetch:
        raise FolkmarkError("Fetching is turned off on this server (FOLKMARK_FETCH=off).")


def check_links(user: User) -> None:
    """Queue every page of the user for a gentle fetch."""
    require_fetching()
    for batch in all_bookmarks(user):
        with writing(user.id):
            # Read again under the lock, as some may have been deleted since.
            still = own_bookmarks(user, [bookmark.id for bookmark in batch])
            fetch_queue.plan_fetches(still.values(), fetch_queue.CHECK)


def link_states(user: User) -> dict[str, int]:
    """The number of bookmarks in each state; the empty state is "not tried yet"."""
    own = (bookmarks.c.user_id == user.id) & ARCHIVED_OR_NOT
    counts = select(bookmarks.c.link_state, func.count()).where(own)
    return read_pairs(counts.group_by(bookmarks.c.link_state))
