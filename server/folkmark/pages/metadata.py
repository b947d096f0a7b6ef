"""Reads what a page says about itself: title, description, keywords and feeds."""

import re

from bs4 import BeautifulSoup
from bs4.filter import SoupStrainer

from folkmark import limits
from folkmark.formats.markup import affordable_part, one_line, web_address
from folkmark.pages.page import CleanPage, Fetched

DESCRIPTION_LENGTH = 2000
MOST_KEYWORDS = 50
MOST_FEEDS = 20

_WANTED = SoupStrainer(["title", "meta", "link", "base"])
_HEAD_END = re.compile(r"</head\s*>", re.IGNORECASE)
_TITLE_END = re.compile(r"</title\s*>", re.IGNORECASE)
_MOST_HEAD_TAGS = 5000
_FEED_TYPES = {"application/rss+xml", "application/atom+xml", "application/rdf+xml"}
_KEYWORD_NAMES = ("article:tag", "keywords", "news_keywords", "citation_keywords")
_KEYWORD_SEPARATOR = re.compile(r"[,;，、]")


def read_metadata(markup: str, url: str) -> CleanPage:
    """Everything but the text."""
    soup = BeautifulSoup(f"<!doctype html>{_head(markup)}", "lxml", parse_only=_WANTED)
    meta: dict[str, list[str]] = {}
    for tag in soup.find_all("meta"):
        if content := one_line(str(tag.get("content", ""))):
            for attribute in ("name", "property"):
                meta.setdefault(str(tag.get(attribute)).lower(), []).append(content)

    def values(*names: str) -> list[str]:
        return [value for name in names for value in meta.get(name, [])]

    # The title element comes first because it is what the user saw on the browser's tab.
    title = one_line(soup.title.get_text()) if soup.title else ""
    title = title or next(iter(values("og:title", "twitter:title", "citation_title")), "")
    description = next(iter(values("description", "og:description", "twitter:description")), "")
    keywords = {
        keyword.casefold(): keyword
        for value in values(*_KEYWORD_NAMES)
        for keyword in map(str.strip, _KEYWORD_SEPARATOR.split(value))
        if 0 < len(keyword) <= limits.TAG_LENGTH
    }
    return CleanPage(
        title=title[: limits.TITLE_LENGTH],
        description=description[:DESCRIPTION_LENGTH],
        keywords=tuple(keywords.values())[:MOST_KEYWORDS],
        feeds=_feeds(soup, url),
    )


def announced_feeds(page: Fetched) -> tuple[str, ...]:
    return read_metadata(affordable_part(page.text()), page.url).feeds


def _head(markup: str) -> str:
    """The part that can hold metadata: parsing the rest would take most of the time."""
    end = _HEAD_END.search(markup)
    if end and _TITLE_END.search(markup, 0, end.start()):
        markup = markup[: end.start()]
    return "<".join(markup.split("<", _MOST_HEAD_TAGS)[:_MOST_HEAD_TAGS])


def _feeds(soup: BeautifulSoup, url: str) -> tuple[str, ...]:
    base = web_address(url, str(soup.base.get("href", ""))) if soup.base else ""
    addresses = (
        web_address(base or url, str(link.get("href", "")))
        for link in soup.find_all("link")
        if str(link.get("type")).partition(";")[0].strip().lower() in _FEED_TYPES
        and "alternate" in str(link.get("rel")).lower()
    )
    return tuple(dict.fromkeys(filter(None, addresses)))[:MOST_FEEDS]
