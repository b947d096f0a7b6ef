"""Finds a site's feed, and keeps followed feeds fresh."""

from datetime import timedelta
from typing import Any, NamedTuple
from urllib.parse import urljoin

from folkmark.discovery.suggestions import suggest_tags
from folkmark.errors import FolkmarkError, InvalidInputError
from folkmark.formats import feeds as feed_format
from folkmark.formats.opml import read_opml
from folkmark.jobs.fetching import fetcher, guarded
from folkmark.jobs.queue import start_job, wake
from folkmark.library import feeds, fetch_queue
from folkmark.library.links import require_fetching
from folkmark.library.users import User, get_user
from folkmark.pages.failures import FetchError
from folkmark.pages.page import CleanPage, Fetched
from folkmark.pages.urls import parse_address
from folkmark.storage.database import batches, current_settings, db, writing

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
    if not all(entry.categories for entry in content.entries):
        # Suggesting takes several times as long as all the rest.
        start_job("tag-entries", user.id)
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
        suggest_entry_tags(get_user(feed.user_id), feed.id)
    except FolkmarkError as error:
        wait = min(INTERVAL * 2 ** min(feed.failures, 10), _LONGEST_INTERVAL)
        if isinstance(error, FetchError) and error.pause:
            wait = max(wait, error.pause)
            fetch_queue.rest_host(feed.host, error.pause)
        feeds.record_check(feed, wait, failures=feed.failures + 1, error=str(error))


def refresh_next() -> bool:
    """False when no feed was due."""
    feed = feeds.lease_due_feed()
    if feed:
        # A slow site should not hold one of the database's connections.
        db.session.remove()
        refresh(feed)
    return feed is not None


def suggest_entry_tags(user: User, feed_id: int | None = None) -> dict[str, Any]:
    """Give each entry without categories the tags that the user would likely choose."""
    waiting = feeds.entries_awaiting_tags(user, feed_id)
    for batch in batches(waiting, feeds.ENTRIES_KEPT):
        feeds.tag_entries(user, {entry.id: _likely_tags(user, entry) for entry in batch})
    return {"entries": len(waiting)}


def _likely_tags(user: User, entry: feeds.FeedEntry) -> list[str]:
    page = CleanPage(entry.title, entry.summary)
    found = suggest_tags(user, entry.url, page, limit=_SUGGESTED_TAGS, patient=True)
    return [suggestion.name for suggestion in found if suggestion.likely]


def _discover(url: str) -> tuple[Fetched, feed_format.Feed]:
    from folkmark.pages.metadata import announced_feeds

    get = fetcher(current_settings()).get
    page = get(url)
    try:
        return page, _parsed(page)
    except FetchError:
        announced = guarded(lambda: announced_feeds(page))[:3]
    for address in announced or [urljoin(page.url, place) for place in _USUAL_PLACES]:
        try:
            fetched = get(address)
            return fetched, _parsed(fetched)
        except FetchError as error:
            if error.kind == "down":
                raise
    raise InvalidInputError("url", "No feed was found there. Try the feed's own address.")


def _parsed(fetched: Fetched) -> feed_format.Feed:
    return guarded(lambda: feed_format.parse_feed(fetched.body, fetched.url, fetched.content_type))


def _store(feed: feeds.Feed, fetched: Fetched, content: feed_format.Feed) -> None:
    feeds.store_entries(feed, content)
    validators = {"etag": fetched.etag, "last_modified": fetched.last_modified}
    feeds.record_check(feed, INTERVAL, failures=0, error="", **validators)
