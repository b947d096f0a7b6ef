"""Deleting and restoring. A deleted bookmark leaves every other table, so no query can show it."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple, get_args

from sqlalchemy import func, select

from folkmark.errors import FolkmarkError
from folkmark.library import fetch_queue
from folkmark.library.bookmarks import Bookmark, own_bookmarks
from folkmark.library.census import count_shared
from folkmark.library.changes import record_changes
from folkmark.library.drafts import Draft, Mode, Source
from folkmark.library.saving import save_bookmarks
from folkmark.library.search.index import unindex
from folkmark.library.tags import Vocabulary
from folkmark.library.users import User
from folkmark.pages.page import CleanPage
from folkmark.storage.columns import now
from folkmark.storage.database import COMMUNITY, batches, execute, writing
from folkmark.storage.tables import bookmarks, copies, trash

KEPT_FOR = timedelta(days=30)
_KEPT_FIELDS = ("url", "title", "description", "notes", "tags", "shared", "unread", "archived")


class Deleted(NamedTuple):
    id: int
    deleted: datetime
    url: str
    title: str
    tags: list[str]


def delete_bookmarks(user: User, ids: Collection[int]) -> list[int]:
    """Move the user's bookmarks among these to the trash. Returns their ids there."""
    trash_ids: list[int] = []
    with writing(user.id):
        for batch in batches(ids, 500):
            if found := own_bookmarks(user, batch):
                trash_ids += _keep(user, found)
                tags = (bookmark.tags for bookmark in found.values())
                Vocabulary(user, *tags).relink((bookmark, None) for bookmark in found.values())
                unindex(found)
                execute(bookmarks.delete().where(bookmarks.c.id.in_(found)))
                record_changes(user.id, found)
                record_changes(COMMUNITY, [key for key in found if found[key].shared])
                count_shared(-sum(bookmark.shared for bookmark in found.values()))
    return trash_ids


def restore_bookmarks(user: User, trash_ids: Collection[int]) -> int:
    """Bring them back with their text; one that was saved again since is merged. Counts them."""
    count = 0
    with writing(user.id):
        for batch in batches(sorted(trash_ids), 500):
            own = select(trash).where(trash.c.user_id == user.id, trash.c.id.in_(batch))
            rows = execute(own.order_by(trash.c.id)).all()
            outcomes = save_bookmarks(user, [_draft(row.bookmark) for row in rows])
            unfetched = []
            for row, saved in zip(rows, outcomes, strict=True):
                if isinstance(saved, FolkmarkError):
                    raise FolkmarkError(f"{row.bookmark['url']} cannot be restored. {saved}")
                if row.bookmark["link_state"] and saved.effect == "added":
                    link = {field: row.bookmark[field] for field in ("link_state", "link_note")}
                    execute(bookmarks.update().where(bookmarks.c.id == saved.bookmark.id), link)
                elif saved.effect == "added" and (saved.bookmark.shared or not row.copies):
                    unfetched.append(saved.bookmark)
            # A fetch that was still waiting went with its bookmark.
            fetch_queue.plan_fetches(unfetched, fetch_queue.GENTLY)
            for source in get_args(Source):
                texts = [_text_draft(row, source) for row in rows if source in row.copies]
                save_bookmarks(user, texts)
            execute(trash.delete().where(trash.c.id.in_([row.id for row in rows])))
            count += len(rows)
    return count


def list_trash(user: User, limit: int, offset: int = 0) -> tuple[int, list[Deleted]]:
    """How many there are, and one page of them, last deleted first."""
    own = trash.c.user_id == user.id
    page = select(*trash.c["id", "deleted", "bookmark"]).where(own).order_by(trash.c.id.desc())
    return execute(select(func.count()).where(own)).scalar_one(), [
        Deleted(trash_id, deleted, kept["url"], kept["title"], kept["tags"])
        for trash_id, deleted, kept in execute(page.limit(limit).offset(offset)).all()
    ]


def empty_trash(user: User) -> None:
    with writing():
        execute(trash.delete().where(trash.c.user_id == user.id))


def expire_trash() -> None:
    with writing():
        execute(trash.delete().where(trash.c.deleted < now() - KEPT_FOR))


def _keep(user: User, found: dict[int, Bookmark]) -> list[int]:
    texts: dict[int, dict[str, Any]] = {bookmark_id: {} for bookmark_id in found}
    for copy in execute(select(copies).where(copies.c.bookmark_id.in_(found))):
        texts[copy.bookmark_id][copy.source] = [copy.text, copy.keywords, copy.feeds]
    common = {"user_id": user.id, "deleted": now()}
    rows = [
        {"bookmark": found[key]._asdict(), "copies": texts[key], **common} for key in sorted(found)
    ]
    return list(execute(trash.insert().returning(trash.c.id), rows).scalars())


def _draft(kept: dict[str, Any]) -> Draft:
    return Draft(
        **{field: kept[field] for field in _KEPT_FIELDS},
        added=datetime.fromisoformat(kept["added"]),
        modified=now(),
        unseen=(kept["shared_title"], kept["shared_description"]),
        mode=Mode.FILL,
    )


def _text_draft(row: Any, source: Source) -> Draft:
    text, keywords, feeds = row.copies[source]
    page = CleanPage("", "", text, tuple(keywords), tuple(feeds))
    return Draft(url=row.bookmark["url"], page=page, source=source, mode=Mode.FILL)
