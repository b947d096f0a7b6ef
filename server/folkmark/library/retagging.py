"""Renames, merges and deletes tags across a library."""

from collections.abc import Collection

from folkmark.errors import NotFoundError
from folkmark.formats.tagnames import tag_key
from folkmark.library.actions import Action, edit_bookmarks
from folkmark.library.bookmarks import Bookmark
from folkmark.library.drafts import Draft
from folkmark.library.tags import Tag, find_tag, one_tag, tagged_ids
from folkmark.library.users import User
from folkmark.storage.database import execute, writing
from folkmark.storage.tables import tags


def rename_tags(user: User, names: Collection[str], typed: str) -> Action:
    """Give these tags one name. Where that name is in use, this merges them into it."""
    new_name = one_tag("name", typed)
    with writing(user.id):
        old = _find(user, names)
        # Only a change of letter case keeps the key, and then the stored spelling must give way.
        respelled = [tag.id for tag in old if tag.key == tag_key(new_name)]
        execute(tags.update().where(tags.c.id.in_(respelled)).values(name=new_name))
        return _replace(user, old, [new_name], f"Changed {_listed(old)} to “{new_name}” on ")


def delete_tags(user: User, names: Collection[str]) -> Action:
    """Take these tags off every bookmark. The bookmarks stay."""
    with writing(user.id):
        old = _find(user, names)
        return _replace(user, old, [], f"Removed {_listed(old)} from ")


def _replace(user: User, old: list[Tag], new: list[str], label: str) -> Action:
    keys = {tag.key for tag in old}

    def change(bookmark: Bookmark) -> Draft:
        replaced = [new if tag_key(name) in keys else [name] for name in bookmark.tags]
        return Draft(id=bookmark.id, tags=[name for names in replaced for name in names])

    ids = [tag.id for tag in old]
    action = edit_bookmarks(user, tagged_ids(ids), change, lambda count: f"{label}{count}.")
    execute(tags.delete().where(tags.c.id.in_(ids), tags.c.uses == 0))
    return action


def _find(user: User, names: Collection[str]) -> list[Tag]:
    found = [tag for name in names if (tag := find_tag(user, name))]
    if not found:
        raise NotFoundError("There is no such tag in your library.")
    return found


def _listed(old: list[Tag]) -> str:
    return ", ".join(f"“{tag.name}”" for tag in old) if len(old) <= 3 else f"{len(old)} tags"
