"""The pages that a user does not want recommended again."""

import re

from sqlalchemy import bindparam, select

from folkmark.errors import InvalidInputError
from folkmark.library.users import User
from folkmark.storage.database import execute, upsert, writing
from folkmark.storage.tables import dismissals

_OWN = select(dismissals.c.url_key).where(dismissals.c.user_id == bindparam("user_id"))


def dismiss(user: User, url_key: str) -> None:
    if not re.fullmatch("[0-9a-f]{32}", url_key):
        raise InvalidInputError("page", "This is not the key of a page.")
    with writing():
        upsert(dismissals, [{"user_id": user.id, "url_key": url_key}])


def undismiss(user: User, url_key: str) -> None:
    own = (dismissals.c.user_id == user.id) & (dismissals.c.url_key == url_key)
    with writing():
        execute(dismissals.delete().where(own))


def dismissed_keys(user: User) -> frozenset[str]:
    return frozenset(execute(_OWN, {"user_id": user.id}).scalars())
