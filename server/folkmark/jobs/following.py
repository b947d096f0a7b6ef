"""Finds a site's feed, and keeps followed feeds fresh."""

from datetime import timedelta
from typing import NamedTuple
from urllib.parse import urljoin

from sqlalchemy import select

from folkmark.discovery.suggestions import suggest_tags
from folkmark.errors import FolkmarkError, InvalidInputError
from folkmark.formats import feeds as feed_format
from folkmark.formats.opml import read_opml
from folkmark.jobs.fetching import asked_pause, fetcher, guarded
from folkmark.jobs.queue import wake
from folkmark.library import feeds, fetch_queue
from folkmark.library.links import require_fetching
from folkmark.library.users import User, get_user
from folkmark.pages.failures import FetchError
from folkmark.pages.page import CleanPage, Fetched
from folkmark.pages.urls import parse_address
from folkmark.storage import tables
from folkmark.storage.columns import now
from folkmark.storage.database import SERVER, current_settings, db, execute, writing

INTERVAL = timedelta(hours=1)
_LONGEST_INTERVAL = timedelta(days=2)
_SUGGESTED_TAGS = 3
_USUAL_PLACES = ("/feed", "/feed.xml", "/atom.xml", "/index.xml", "/rss.xml")


class OpmlReport(NamedTuple):
    added: int
    known: int
    skipped: list[tuple[str, str]]
    """Each address, and why."""


def follow(user: User, typed: str) -> feeds.Feed:
    """Follow the feed at this address, or the one that the site there has. Reads it at once."""
    require_fetching()
    typed = typed.strip()
    url = parse_address(typed if "://" in typed or not typed else f"https://{typed}").url
    try:
        fetched, content = _discover(url)
    except FetchError as error:
        raise InvalidInputError("url", error.message) from None
    feed, _ = feeds.add_feed(user, fetched.url, content.title)
    _store(feed, fetched, content)
    return feeds.get_feed(user, feed.id)


def follow_opml(user: User, content: bytes) -> OpmlReport:
    """The feeds are read in the background."""
    added, known, skipped = 0, 0, []
    subscriptions = read_opml(content)
    with writing(user.id):
        for subscription in subscriptions:
            try:
                _, new = feeds.add_feed(user, subscription.url, subscription.title)
                added, known = added + new, known + (not new)
            except InvalidInputError as error:
                skipped.append((subscription.url, str(error)))
    wake("feeds")
    return OpmlReport(added, known, skipped)


def refresh(feed: feeds.Feed) -> None:
    """Ask only for what changed. Each failure in a row doubles the wait."""
    get = fetcher(current_settings()).get
    try:
        fetched = guarded(lambda: get(feed.url, etag=feed.etag, last_modified=feed.last_modified))
        if fetched.status == 304:
            feeds.record_check(feed, INTERVAL, failures=0, error="")
        else:
            _store(feed, fetched, _parsed(fetched))
    except FolkmarkError as error:
        wait = min(INTERVAL * 2 ** min(feed.failures, 10), _LONGEST_INTERVAL)
        if isinstance(error, FetchError) and error.retry_after:
            wait = max(wait, asked_pause(error))
            fetch_queue.rest_host(feed.host, asked_pause(error))
        feeds.record_check(feed, wait, failures=feed.failures + 1, error=str(error))


def refresh_next() -> bool:
    """False when no feed was due."""
    column = tables.feeds.c
    ready = feeds.FEEDS.where(column.due <= now(), fetch_queue.host_is_free(column.host))
    with writing(SERVER):
        row = execute(ready.order_by(column.due).limit(1)).first()
        if row is None:
            return False
        lease = tables.feeds.update().where(column.id == row.id)
        execute(lease.values(due=now() + fetch_queue.LEASE))
        fetch_queue.rest_host(row.host)
    db.session.remove()
    refresh(feeds.Feed(*row))
    return True


def is_due() -> bool:
    due = select(tables.feeds.c.id).where(tables.feeds.c.due <= now())
    return execute(due.limit(1)).first() is not None


def _discover(url: str) -> tuple[Fetched, feed_format.Feed]:
    from folkmark.pages.cleaning import clean_fetched

    get = fetcher(current_settings()).get
    page = get(url)
    try:
        return page, _parsed(page)
    except FetchError:
        announced = guarded(lambda: clean_fetched(page)).feeds[:3]
    for address in announced or [urljoin(page.url, place) for place in _USUAL_PLACES]:
        try:
            fetched = get(address)
            return fetched, _parsed(fetched)
        except FetchError as error:
            if error.kind == "down":
                raise
    raise InvalidInputError("url", "No feed was found there. Try the feed's own address.")


def _parsed(fetched: Fetched) -> feed_format.Feed:
    return guarded(lambda: feed_format.parse_feed(fetched.body, fetched.url))


def _store(feed: feeds.Feed, fetched: Fetched, content: feed_format.Feed) -> None:
    user = get_user(feed.user_id)

    def suggested(url: str, title: str, summary: str) -> list[str]:
        found = suggest_tags(user, url, CleanPage(title, summary), limit=_SUGGESTED_TAGS)
        return [suggestion.name for suggestion in found if suggestion.likely]

    feeds.store_entries(feed, content, suggested)
    validators = {"etag": fetched.etag, "last_modified": fetched.last_modified}
    feeds.record_check(feed, INTERVAL, failures=0, error="", **validators)
