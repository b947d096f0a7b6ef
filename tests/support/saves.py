"""Makes saves from short descriptions."""

from itertools import count

from folkmark.learning.records import Page, Save

_ids = count(1)


def tagged(tags, reader=1, times=1):
    """Saves of new pages, with tags that are separated by spaces."""
    return [titled("", tags, reader=reader) for _ in range(times)]


def titled(title, tags="", site=None, added=0.0, reader=1):
    number = next(_ids)
    url = f"https://{site or f'{number}.example'}/"
    return Save(number, reader, Page(f"page {number:09}", url, title), tuple(tags.split()), added)
