"""Reads RSS and Atom feeds into plain text."""

import io
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import feedparser
from feedparser.encodings import convert_to_utf8

from folkmark import limits
from folkmark.errors import InvalidInputError
from folkmark.formats.markup import html_to_text, one_line, web_address

SUMMARY_LENGTH = 1500

_PAGE_RELATIONS = ("alternate", "related", "enclosure")
_MOST_TAGS = 30_000
_TAG = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<", re.DOTALL)


@dataclass(frozen=True, slots=True)
class FeedEntry:
    url: str
    """Absolute, and http or https."""
    title: str
    summary: str
    categories: tuple[str, ...]
    published: datetime | None
    """In UTC."""


@dataclass(frozen=True, slots=True)
class Feed:
    title: str
    site_url: str
    """Empty where the feed names no site."""
    entries: list[FeedEntry]


def parse_feed(content: bytes, url: str, content_type: str = "") -> Feed:
    """The feed that was fetched from `url`, with one entry for each page that it links to."""
    # Feeds are served as all kinds of types, and feedparser heeds only an XML type's charset.
    _, _, parameters = content_type.partition(";")
    headers = {"content-location": url, "content-type": f"application/xml;{parameters}"}
    try:
        # feedparser expands declared entities, by which a few bytes could become gigabytes.
        content = convert_to_utf8(headers, content, {}).replace(b"<!ENTITY", b"<!IGNORE")
        # Given a stream, feedparser takes nothing for an address or a file name.
        parsed = feedparser.parse(
            io.BytesIO(_newest_part(content)),
            response_headers=headers | {"content-type": "application/xml; charset=utf-8"},
            resolve_relative_uris=False,
            sanitize_html=False,
        )
    except Exception as error:  # Its lenient parser lets errors of many kinds escape.
        raise InvalidInputError("url", "The feed is too damaged to read.") from error
    if not parsed.get("version"):
        raise InvalidInputError("url", "This is not an RSS or Atom feed.")
    entries: dict[str, FeedEntry] = {}
    for item in parsed.entries:
        if (entry := _entry(item, url)) is not None:
            entries.setdefault(entry.url, entry)
    site_url = web_address(url, parsed.feed.get("link", ""))
    return Feed(_title(parsed.feed), site_url, list(entries.values()))


def _newest_part(content: bytes) -> bytes:
    """A thousand entries or so. feedparser is slow over many tags, and reads a cut feed well."""
    cut = next(islice(_TAG.finditer(content), _MOST_TAGS, None), None)
    return content[: cut.start()] if cut else content


def _entry(item: Any, feed_url: str) -> FeedEntry | None:
    # Podcasts often link to nothing but their audio file.
    others = (link for link in item.get("links", []) if link.get("rel") in _PAGE_RELATIONS)
    links = [item.get("link", ""), *(link.get("href", "") for link in others)]
    url = next(filter(None, (web_address(feed_url, link) for link in links)), None)
    if url is None:
        return None
    summary = item.get("summary_detail") or next(iter(item.get("content", [])), None)
    categories = (one_line(tag.get("term") or "") for tag in item.get("tags", []))
    return FeedEntry(
        url=url,
        title=_title(item),
        summary=_plain(summary)[:SUMMARY_LENGTH],
        categories=tuple(dict.fromkeys(filter(None, categories))),
        published=_published(item),
    )


def _title(item: Any) -> str:
    return _plain(item.get("title_detail"))[: limits.TITLE_LENGTH]


def _plain(detail: Any) -> str:
    if not detail:
        return ""
    value = detail.get("value", "")
    return one_line(html_to_text(value) if "html" in detail.get("type", "") else value)


def _published(item: Any) -> datetime | None:
    for key in ("published_parsed", "updated_parsed"):
        if key in item and (moment := item[key]) and 1 < moment.tm_year < 9999:
            year, month, day, hour, minute, second = moment[:6]
            return datetime(year, month, day, hour, minute, min(second, 59), tzinfo=UTC)
    return None
