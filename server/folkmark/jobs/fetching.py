"""Fetches the pages of saved bookmarks, and records how that went."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from folkmark.errors import InvalidInputError, NotFoundError
from folkmark.library import fetch_queue
from folkmark.library.bookmarks import get_bookmark
from folkmark.library.drafts import Draft, Mode
from folkmark.library.fetch_queue import Fetch
from folkmark.library.saving import save_bookmark
from folkmark.library.users import get_user
from folkmark.pages.failures import FetchError
from folkmark.pages.page import CleanPage
from folkmark.pages.urls import parse_address
from folkmark.settings import Settings
from folkmark.storage.database import current_settings, db, writing

if TYPE_CHECKING:
    from folkmark.pages.fetcher import Fetcher

T = TypeVar("T")

log = logging.getLogger(__name__)

_RETRIES = (timedelta(minutes=2), timedelta(hours=1), timedelta(hours=6), timedelta(days=1))


@cache
def fetcher(settings: Settings) -> "Fetcher":
    from folkmark.pages.fetcher import Fetcher

    return Fetcher(settings.fetch, settings.fetch_allow)


def read_page(settings: Settings, url: str) -> CleanPage:
    """Fetch and clean. Whatever goes wrong is a FetchError."""
    from folkmark.pages.cleaning import clean_fetched

    return guarded(lambda: clean_fetched(fetcher(settings).get(url)))


def guarded(read: Callable[[], T]) -> T:
    """No page, however odd, may cost a bookmark or stop a worker."""
    try:
        return read()
    except FetchError:
        raise
    except InvalidInputError as error:
        raise FetchError("unreadable", str(error)) from None
    except Exception as error:
        log.exception("A page could not be cleaned")
        raise FetchError("unreadable", "The page could not be read.") from error


def fetch_next(*, urgent: bool) -> bool:
    """False when none was due."""
    fetch = fetch_queue.claim_fetch(urgent=urgent)
    if fetch:
        # A slow site should not hold one of the database's connections.
        db.session.remove()
        complete(fetch, lambda: read_page(current_settings(), fetch.url))
    return fetch is not None


def complete(fetch: Fetch, read: Callable[[], CleanPage]) -> None:
    """Store the page that `read` gives, or name its failure on the bookmark."""
    page: CleanPage | FetchError
    try:
        page = read()
    except FetchError as error:
        page = error
        if error.pause:
            fetch_queue.rest_host(fetch.host, error.pause)
    # The user, the bookmark or its address may have gone meanwhile.
    with suppress(NotFoundError), writing(fetch.user_id):
        user = get_user(fetch.user_id)
        if get_bookmark(user, fetch.bookmark_id).url_key != parse_address(fetch.url).key:
            return
        if isinstance(page, FetchError):
            fetch_queue.finish_fetch(fetch, page.kind, page.message, _retry_in(fetch, page))
        else:
            fetch_queue.finish_fetch(fetch, "ok", "")
            save_bookmark(
                user,
                Draft(
                    id=fetch.bookmark_id,
                    page=page,
                    source="fetched",
                    mode=Mode.FILL,
                    fills=fetch.fill,
                ),
            )


def _retry_in(fetch: Fetch, error: FetchError) -> timedelta | None:
    if error.kind != "down" or fetch.attempts >= len(_RETRIES):
        return None
    return max(_RETRIES[fetch.attempts], error.pause)
