"""Cuts a list that is already in memory to the page that the address asks for."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from flask import request


class Excerpt(NamedTuple):
    items: Sequence[Any]
    place: tuple[int, int, int]
    """What the pagination macro takes: the page, the number of all items, and those a page."""


def excerpt(items: Sequence[Any], per_page: int) -> Excerpt:
    """A page that does not exist gives the nearest that does."""
    last = max(0, len(items) - 1) // per_page + 1
    page = min(max(1, request.args.get("page", 1, int)), last)
    return Excerpt(items[(page - 1) * per_page : page * per_page], (page, len(items), per_page))
