"""Checks that no bookmark in the current database is half written."""

from collections import Counter

from sqlalchemy import select

from folkmark.library.search.rebuilding import index_is_sound
from folkmark.storage.database import COMMUNITY, execute
from folkmark.storage.tables import bookmark_tags, bookmarks, changes, tags


def assert_consistent():
    """Tag links, tag counts, change logs and the search index agree. Returns the rows by URL."""
    rows = execute(select(bookmarks)).all()
    linked = select(bookmark_tags.c.bookmark_id, tags.c.name, tags.c.id).join(tags)
    links = execute(linked).all()
    assert {link[:2] for link in links} == {(row.id, name) for row in rows for name in row.tags}
    uses = Counter(dict(execute(select(tags.c.id, tags.c.uses)).all()))
    assert uses == Counter(link.id for link in links)
    logged = set(execute(select(changes.c.scope, changes.c.bookmark_id)))
    assert logged >= {(row.user_id, row.id) for row in rows}
    assert logged >= {(COMMUNITY, row.id) for row in rows if row.shared}
    assert index_is_sound()
    return {row.url: row for row in rows}
