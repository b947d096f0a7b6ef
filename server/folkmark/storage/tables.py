"""Every table but the search index. A change here needs a migration."""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, LargeBinary, Table, text

from folkmark.storage.columns import Id, Moment, Words
from folkmark.storage.database import db


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _reference(name: str, table: str, **options: Any) -> Column[Any]:
    options.setdefault("nullable", False)
    return Column(name, Id, ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def _numbered(name: str, *parts: Any) -> Table:
    """A table whose ids are never used twice, since indexes and links outlive rows."""
    key = Column("id", Id, primary_key=True)
    return Table(name, db.metadata, key, *parts, sqlite_autoincrement=True)


users = _numbered(
    "users",
    _required("name", Words),
    _required("name_key", Words, unique=True),
    Column("password_hash", Words),
    _required("is_admin", Boolean),
    _required("created", Moment),
    _required("preferences", JSON),
)

# API tokens, browser sign-ins and the secrets of Atom feeds. Only digests are kept.
tokens = _numbered(
    "tokens",
    _reference("user_id", "users", index=True),
    _required("kind", Words),
    _required("digest", Words, unique=True),
    _required("label", Words),
    _required("scope", JSON),
    _required("created", Moment),
    Column("last_used", Moment),
)

invitations = _numbered(
    "invitations",
    _required("digest", Words, unique=True),
    _required("kind", Words),
    _required("note", Words),
    _reference("user_id", "users", nullable=True),
    _required("expires", Moment),
)

sign_in_attempts = _numbered(
    "sign_in_attempts",
    _required("name_digest", Words),
    _required("address", Words),
    _required("at", Moment),
)

bookmarks = _numbered(
    "bookmarks",
    _reference("user_id", "users"),
    _required("url", Words),
    _required("url_key", Words),
    _required("host", Words),
    _required("added", Moment),
    _required("modified", Moment),
    _required("shared", Boolean),
    _required("unread", Boolean),
    _required("archived", Boolean),
    _required("link_state", Words),
    _required("link_note", Words),
    # Display spellings in typed order, so that a list is read without a join.
    _required("tags", JSON),
    _required("title", Words),
    _required("description", Words),
    _required("notes", Words),
    # What others see in place of a title or description taken from a captured page.
    Column("shared_title", Words),
    Column("shared_description", Words),
    Index("bookmarks_by_page", "user_id", "url_key", unique=True),
    Index("bookmarks_by_date", "user_id", "archived", "added", "id", "unread"),
)
Index(
    "bookmarks_shared",
    bookmarks.c.added,
    bookmarks.c.id,
    sqlite_where=bookmarks.c.shared == True,  # noqa: E712
    postgresql_where=bookmarks.c.shared,
)

tags = _numbered(
    "tags",
    _reference("user_id", "users"),
    _required("key", Words),
    _required("name", Words),
    _required("uses", Integer),
    _required("added", Moment),
    Index("tags_by_key", "key", "user_id", unique=True),
    Index("tags_by_user", "user_id", "id"),
)
# Holds for every name whose lower case is not its key, and for few others. PostgreSQL's lower()
# does not know that a word's last sigma is written differently.
ODDLY_SPELLED = text("lower(replace(name, 'Σ', 'ς')) != key")
Index(
    "tags_oddly_spelled",
    tags.c.key,
    tags.c.name,
    sqlite_where=ODDLY_SPELLED,
    postgresql_where=ODDLY_SPELLED,
)

bookmark_tags = Table(
    "bookmark_tags",
    db.metadata,
    _reference("tag_id", "tags", primary_key=True),
    _reference("bookmark_id", "bookmarks", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# Page text belongs to one bookmark, even when many readers saved the page: what the server
# fetched for a private bookmark must not change what it knows when somebody else asks.
copies = Table(
    "copies",
    db.metadata,
    _reference("bookmark_id", "bookmarks", primary_key=True),
    Column("source", Words, primary_key=True),
    _required("stored", Moment),
    _required("keywords", JSON),
    _required("feeds", JSON),
    _required("words", JSON),
    _required("text", Words),
)

fetches = Table(
    "fetches",
    db.metadata,
    _reference("bookmark_id", "bookmarks", primary_key=True, autoincrement=False),
    _required("host", Words),
    _required("urgent", Boolean),
    _required("fill", Boolean),
    _required("attempts", Integer),
    _required("due", Moment),
    Index("fetches_by_due", "urgent", "due"),
)

host_turns = Table(
    "host_turns",
    db.metadata,
    Column("host", Words, primary_key=True),
    _required("next", Moment),
)

changes = Table(
    "changes",
    db.metadata,
    Column("scope", Id, primary_key=True),
    Column("number", Id, primary_key=True),
    Column("bookmark_id", Id, primary_key=True),
    sqlite_with_rowid=False,
)

trash = _numbered(
    "trash",
    _reference("user_id", "users", index=True),
    _required("deleted", Moment),
    _required("bookmark", JSON),
    _required("copies", JSON),
)

actions = _numbered(
    "actions",
    _reference("user_id", "users", index=True),
    _required("label", Words),
    _required("done", Moment),
    _required("edits", JSON),
    _required("trash_ids", JSON),
)

dismissals = Table(
    "dismissals",
    db.metadata,
    _reference("user_id", "users", primary_key=True),
    Column("url_key", Words, primary_key=True),
)

feeds = _numbered(
    "feeds",
    _reference("user_id", "users"),
    _required("url", Words),
    _required("url_key", Words),
    _required("host", Words),
    _required("title", Words),
    _required("site_url", Words),
    _required("etag", Words),
    _required("last_modified", Words),
    _required("failures", Integer),
    _required("error", Words),
    Column("checked", Moment),
    _required("due", Moment, index=True),
    Index("feeds_by_address", "user_id", "url_key", unique=True),
)

feed_entries = _numbered(
    "feed_entries",
    _reference("feed_id", "feeds"),
    _required("url", Words),
    _required("url_key", Words),
    _required("published", Moment),
    _required("tags", JSON),
    _required("title", Words),
    _required("summary", Words),
    Index("feed_entries_by_page", "feed_id", "url_key", unique=True),
)

jobs = _numbered(
    "jobs",
    _required("kind", Words),
    _reference("user_id", "users", nullable=True, index=True),
    _required("state", Words, index=True),
    _required("label", Words),
    _required("step", Words),
    _required("done", Integer),
    _required("total", Integer),
    _required("attempts", Integer),
    _required("error", Words),
    _required("created", Moment),
    Column("started", Moment),
    Column("heartbeat", Moment),
    Column("finished", Moment),
    _required("result", JSON),
)

# Uploads wait in the database because web processes and workers share no disk.
uploads = Table(
    "uploads",
    db.metadata,
    _reference("job_id", "jobs", primary_key=True),
    Column("position", Integer, primary_key=True),
    _required("content", LargeBinary),
)

# What is computed or configured: groupings, rankers, the secret key. `user_id` marks the
# values that go when their user does.
stored_values = Table(
    "stored_values",
    db.metadata,
    Column("name", Words, primary_key=True),
    _reference("user_id", "users", nullable=True, index=True),
    _required("version", Words),
    _required("value", JSON),
)
