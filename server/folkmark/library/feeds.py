"""The feeds that a user follows, and their entries. Nobody else ever sees either."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import func, select

from folkmark import limits
from folkmark.errors import InvalidInputError, NotFoundError
from folkmark.formats import feeds as feed_format
from folkmark.formats.tagnames import clean_tags
from folkmark.library.drafts import storable
from folkmark.library.users import User
from folkmark.pages.urls import parse_address
from folkmark.storage.columns import now
from folkmark.storage.database import execute, execute_many, read_pairs, writing
from folkmark.storage.tables import bookmarks, copies, feed_entries, feeds
from folkmark.storage.values import write_value

ENTRIES_KEPT = 200
"""Per feed."""
_SUMMARY_LENGTH = 1500
_CATEGORIES = 12


class Feed(NamedTuple):
    id: int
    user_id: int
    url: str
    host: str
    title: str
    site_url: str
    etag: str
    last_modified: str
    failures: int
    error: str
    checked: datetime | None
    due: datetime


class FeedEntry(NamedTuple):
    id: int
    feed_id: int
    feed_title: str
    url: str
    url_key: str
    published: datetime
    tags: list[str]
    title: str
    summary: str


class OfferedFeed(NamedTuple):
    url: str
    host: str
    saves: int


FEEDS = select(*feeds.c[Feed._fields])


def entries_version(user_id: int) -> str:
    """The name of the stored value that gets a new version when the user's entries change."""
    return f"feed entries {user_id}"


def add_feed(user: User, url: str, title: str = "") -> tuple[Feed, bool]:
    """The user's feed at this address, due at once, and whether it is new."""
    address = parse_address(url)
    own = feeds.c.user_id == user.id
    with writing(user.id):
        if known := execute(FEEDS.where(own, feeds.c.url_key == address.key)).first():
            return Feed(*known), False
        if execute(select(func.count()).where(own)).scalar_one() >= limits.FEEDS_PER_USER:
            raise InvalidInputError(
                "url", f"You can follow {limits.FEEDS_PER_USER:,} feeds at most."
            )
        insert = feeds.insert().values(
            user_id=user.id,
            url=address.url,
            url_key=address.key,
            host=address.host,
            title=_line(title) or address.host,
            failures=0,
            due=now(),
            **dict.fromkeys(("site_url", "etag", "last_modified", "error"), ""),
        )
        return Feed(*execute(insert.returning(*feeds.c[Feed._fields])).one()), True


def remove_feed(user: User, feed_id: int) -> None:
    with writing(user.id):
        execute(feeds.delete().where(feeds.c.id == get_feed(user, feed_id).id))
        write_value(entries_version(user.id), None, user.id)


def get_feed(user: User, feed_id: int) -> Feed:
    if row := execute(FEEDS.where(feeds.c.user_id == user.id, feeds.c.id == feed_id)).first():
        return Feed(*row)
    raise NotFoundError("You do not follow this feed.")


def list_feeds(user: User) -> list[Feed]:
    found = (Feed(*row) for row in execute(FEEDS.where(feeds.c.user_id == user.id)))
    return sorted(found, key=lambda feed: (feed.title.casefold(), feed.id))


def record_check(feed: Feed, again_in: timedelta, **values: Any) -> None:
    with writing():
        own = feeds.update().where(feeds.c.id == feed.id)
        execute(own.values(checked=now(), due=now() + again_in, **values))


def store_entries(
    feed: Feed, content: feed_format.Feed, tags_for: Callable[[str, str, str], list[str]]
) -> None:
    """Add the entries that are new, and keep the feed's newest.

    `tags_for` is given the address, title and summary of each one that has no categories.
    """
    own = feed_entries.c.feed_id == feed.id
    known = select(feed_entries.c.url_key).where(own)
    rows = {row["url_key"]: row for row in _entry_rows(feed, content.entries)}
    newest = sorted(rows.values(), key=lambda row: row["published"], reverse=True)[:ENTRIES_KEPT]
    stored = set(execute(known).scalars())
    newest = [row for row in newest if row["url_key"] not in stored]
    for row in newest:
        row["tags"] = row["tags"] or tags_for(row["url"], row["title"], row["summary"])
    with writing(feed.user_id):
        about = {"title": _line(content.title) or feed.title, "site_url": _web(content.site_url)}
        if not execute(feeds.update().where(feeds.c.id == feed.id).values(about)).rowcount:
            return
        stored = set(execute(known).scalars())
        if new := [row for row in newest if row["url_key"] not in stored]:
            execute_many(feed_entries.insert(), new[::-1])
            kept = select(feed_entries.c.id).where(own).order_by(*_NEWEST).limit(ENTRIES_KEPT)
            execute(feed_entries.delete().where(own, feed_entries.c.id.not_in(kept)))
            write_value(entries_version(feed.user_id), None, feed.user_id)


_NEWEST = (feed_entries.c.published.desc(), feed_entries.c.id.desc())


def newest_entries(user: User, limit: int, feed_id: int | None = None) -> list[FeedEntry]:
    columns = [
        feeds.c.title if name == "feed_title" else feed_entries.c[name]
        for name in FeedEntry._fields
    ]
    own = select(*columns).join_from(feed_entries, feeds).where(feeds.c.user_id == user.id)
    if feed_id is not None:
        own = own.where(feeds.c.id == feed_id)
    return [FeedEntry(*row) for row in execute(own.order_by(*_NEWEST).limit(limit))]


def offered_feeds(user: User, limit: int = 8) -> list[OfferedFeed]:
    """The feeds announced by the sites that the user saves most and does not follow yet."""
    own = bookmarks.c.user_id == user.id
    most = select(bookmarks.c.host, func.count()).where(own).group_by(bookmarks.c.host)
    saves = read_pairs(most.order_by(func.count().desc(), "host").limit(200))
    announced: dict[str, Counter[str]] = {host: Counter() for host in saves}
    pages = select(bookmarks.c.host, copies.c.feeds).join_from(bookmarks, copies)
    for host, addresses in execute(pages.where(own, bookmarks.c.host.in_(saves))):
        # A site's main feed is the one that most of its pages name; comment feeds differ by page.
        announced[host].update(address for address in addresses if _web(address))
    followed = list_feeds(user)
    taken = {parse_address(feed.url).key for feed in followed}
    offers = []
    for host, counts in announced.items():
        for url, _ in counts.most_common(1):
            if (key := parse_address(url).key) not in taken:
                taken.add(key)
                offers.append(OfferedFeed(url, host, saves[host]))
    return offers[:limit]


def _entry_rows(feed: Feed, entries: Iterable[feed_format.FeedEntry]) -> Iterable[dict[str, Any]]:
    moment = now()
    for entry in entries:
        with suppress(InvalidInputError):
            address = parse_address(entry.url)
            tags = clean_tags(map(storable, entry.categories))
            yield {
                "feed_id": feed.id,
                "url": address.url,
                "url_key": address.key,
                "published": min(entry.published or moment, moment),
                "tags": [tag for tag in tags if len(tag) <= limits.TAG_LENGTH][:_CATEGORIES],
                "title": _line(entry.title),
                "summary": storable(entry.summary[:_SUMMARY_LENGTH]),
            }


def _line(text: str) -> str:
    return " ".join(storable(text[: limits.TITLE_LENGTH]).split())


def _web(url: str) -> str:
    """The address if it is safe to link to, or nothing."""
    try:
        return parse_address(url).url
    except InvalidInputError:
        return ""
