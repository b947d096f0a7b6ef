"""Edits and deletions of many bookmarks at once, each of which can be undone."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import select

from folkmark.errors import FolkmarkError, NotFoundError
from folkmark.formats.tagnames import tag_key
from folkmark.library.bookmarks import Bookmark, own_bookmarks, own_bookmarks_by_key
from folkmark.library.drafts import Draft, checked_tags
from folkmark.library.saving import save_bookmarks
from folkmark.library.tags import respell
from folkmark.library.trash import KEPT_FOR, delete_bookmarks, restore_bookmarks
from folkmark.library.users import User
from folkmark.storage.columns import now
from folkmark.storage.database import batches, execute, writing
from folkmark.storage.tables import actions
from folkmark.wording import counted

Edits = dict[str, dict[str, list[Any]]]
"""By bookmark, then by field: the value before and after. A bookmark is named by its id and its
page's key, since a new address changes the one and a stay in the trash the other."""

_FIELDS = ("tags", "shared", "unread", "archived")


class Action(NamedTuple):
    id: int
    label: str
    """What happened, as a sentence."""
    done: datetime


def set_flag(user: User, ids: Collection[int], field: str, value: bool) -> Action:
    """Set `shared`, `unread` or `archived`."""
    label = {
        "shared": ("Made {} private.", "Shared {}."),
        "unread": ("Marked {} as read.", "Marked {} to read later."),
        "archived": ("Unarchived {}.", "Archived {}."),
    }[field][value]
    change: dict[str, Any] = {field: value}
    return edit_bookmarks(user, ids, lambda b: Draft(id=b.id, **change), label.format)


def add_tags(user: User, tags: Mapping[int, Sequence[str]]) -> Action:
    """Add to each bookmark, by id, its own tags."""
    return edit_bookmarks(
        user, tags, lambda b: Draft(id=b.id, tags=[*b.tags, *tags[b.id]]), "Tagged {}.".format
    )


def remove_tags(user: User, ids: Collection[int], typed: Sequence[str]) -> Action:
    keys = {tag_key(name) for name in checked_tags(typed)}
    return edit_bookmarks(
        user,
        ids,
        lambda b: Draft(id=b.id, tags=[name for name in b.tags if tag_key(name) not in keys]),
        "Removed tags from {}.".format,
    )


def delete(user: User, ids: Collection[int]) -> Action:
    with writing(user.id):
        trash_ids = delete_bookmarks(user, ids)
        return _record(user, f"Deleted {counted(len(trash_ids), 'bookmark')}.", {}, trash_ids)


def edit_bookmarks(
    user: User,
    ids: Collection[int],
    change: Callable[[Bookmark], Draft],
    label: Callable[[str], str],
) -> Action:
    """All or nothing. `label` is given the number changed, in words. Others' ids are ignored."""
    with writing(user.id):
        edits = _edit(user, ids, change)
        return _record(user, label(counted(len(edits), "bookmark")), edits, [])


def undo(user: User, action_id: int) -> str:
    """Take back what the action changed, and nothing that changed since. Returns its label."""
    own = (actions.c.id == action_id) & (actions.c.user_id == user.id)
    with writing(user.id):
        action = execute(select(actions).where(own)).first()
        if action is None:
            raise NotFoundError("This was undone already, or is too old to undo.")
        execute(actions.delete().where(own))
        edits = _by_present_id(user, action.edits)
        ids = {*edits, *respell(user, _former_spellings(action.edits))}
        _edit(user, ids, lambda b: _reversal(b, edits.get(b.id, {})))
        if not restore_bookmarks(user, action.trash_ids) and not edits:
            raise NotFoundError("Nothing is left to undo: the bookmarks are deleted or restored.")
    return str(action.label)


def recent_actions(user: User, limit: int = 20) -> list[Action]:
    own = select(*actions.c[Action._fields]).where(actions.c.user_id == user.id)
    return [Action(*row) for row in execute(own.order_by(actions.c.id.desc()).limit(limit))]


def expire_actions() -> None:
    with writing():
        execute(actions.delete().where(actions.c.done < now() - KEPT_FOR))


def _edit(user: User, ids: Collection[int], change: Callable[[Bookmark], Draft]) -> Edits:
    edits: Edits = {}
    for batch in batches(ids):
        drafts = [change(bookmark) for bookmark in own_bookmarks(user, batch).values()]
        for saved in save_bookmarks(user, drafts):
            if isinstance(saved, FolkmarkError):
                raise saved
            if saved.effect == "changed":
                pairs = {f: [getattr(saved.before, f), getattr(saved.bookmark, f)] for f in _FIELDS}
                name = f"{saved.bookmark.id} {saved.bookmark.url_key}"
                edits[name] = {f: p for f, p in pairs.items() if p[0] != p[1]}
    return edits


def _by_present_id(user: User, edits: Edits) -> dict[int, dict[str, list[Any]]]:
    named = [(int(name.split()[0]), name.split()[1], edit) for name, edit in edits.items()]
    kept = own_bookmarks(user, [old for old, _, _ in named])
    restored = own_bookmarks_by_key(user, [key for old, key, _ in named if old not in kept])
    return {b.id: edit for old, key, edit in named if (b := kept.get(old) or restored.get(key))}


def _former_spellings(edits: Edits) -> set[str]:
    """The names of the tags whose letter case the action changed."""
    names = set()
    for before, after in (edit["tags"] for edit in edits.values() if "tags" in edit):
        spelled = {tag_key(name): name for name in after}
        names |= {name for name in before if spelled.get(tag_key(name), name) != name}
    return names


def _reversal(bookmark: Bookmark, edit: dict[str, list[Any]]) -> Draft:
    values: dict[str, Any] = {"tags": bookmark.tags}
    values |= {field: before for field, (before, _) in edit.items()}
    if "tags" in edit:
        before, after = ({tag_key(name) for name in names} for names in edit["tags"])
        removed_since = after - {tag_key(name) for name in bookmark.tags}
        values["tags"] = [name for name in values["tags"] if tag_key(name) not in removed_since]
        values["tags"] += [name for name in bookmark.tags if tag_key(name) not in before | after]
    return Draft(id=bookmark.id, **values)


def _record(user: User, label: str, edits: Edits, trash_ids: list[int]) -> Action:
    values = {"user_id": user.id, "label": label, "done": now(), "edits": edits}
    insert = actions.insert().values(trash_ids=trash_ids, **values)
    return Action(*execute(insert.returning(*actions.c[Action._fields])).one())
