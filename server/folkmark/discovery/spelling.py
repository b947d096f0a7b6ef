"""Gives tag keys their display spellings: the user's own, and otherwise lower case."""

import re
from collections.abc import Collection

from sqlalchemy import bindparam, exists, select

from folkmark.formats.tagnames import tag_key
from folkmark.library.bookmarks import IS_SHARED
from folkmark.library.users import User
from folkmark.storage.database import batches, execute, read_pairs
from folkmark.storage.tables import bookmark_tags, bookmarks, tags

_QUOTED = re.compile("(?<=“)[^“”]+(?=”)")
_FEW = 500

_ASKED = tags.c.key.in_(bindparam("keys", expanding=True))
_OWN = select(tags.c.key, tags.c.name).where(tags.c.user_id == bindparam("user_id"))
_SOME_OWN = _OWN.where(_ASKED)
_SHARED = (
    select(tags.c.key, tags.c.name)
    .where(_ASKED, tags.c.name != tags.c.key)
    .where(
        exists().where(
            bookmark_tags.c.tag_id == tags.c.id,
            bookmark_tags.c.bookmark_id == bookmarks.c.id,
            IS_SHARED,
        )
    )
)


class Spellings(dict[str, str]):
    """By key. `reasons` may quote keys too, and `page` is where a new word may have come from."""

    def __init__(
        self, user: User, keys: Collection[str], reasons: Collection[str] = (), page: str = ""
    ) -> None:
        wanted = {*keys, *(key for reason in reasons for key in _QUOTED.findall(reason))}
        if not wanted:
            return
        own = _SOME_OWN if len(wanted) <= _FEW else _OWN
        self.update(read_pairs(own, {"user_id": user.id, "keys": list(wanted)}))
        # Case folding loses letters such as ß and ς, which lower case keeps.
        lossy = [key for key in wanted if key not in self and ("ss" in key or not key.isascii())]
        for batch in batches(lossy):
            words = ((tag_key(word), word) for word in re.findall(r"[\w-]+", page))
            for key, name in (*sorted(execute(_SHARED, {"keys": batch}).all()), *words):
                if key in wanted and name.lower() != key and tag_key(name.lower()) == key:
                    self.setdefault(key, name.lower())

    def __missing__(self, key: str) -> str:
        return key

    def sentence(self, reason: str) -> str:
        return _QUOTED.sub(lambda quoted: self[quoted[0]], reason)
