"""Remembers which tags changed lately, so that what is derived from them can catch up."""

from collections import deque
from collections.abc import Iterable
from itertools import islice

REMEMBERED = 20_000


class Journal:
    def __init__(self) -> None:
        self.version = 0
        """Rises with every change."""
        self._latest_first: deque[str] = deque(maxlen=REMEMBERED)

    def note(self, tags: Iterable[str]) -> None:
        for tag in tags:
            self._latest_first.appendleft(tag)
            self.version += 1

    def since(self, version: int) -> set[str] | None:
        """The tags changed after a version, or None if that is too long ago to tell."""
        behind = self.version - version
        if behind > len(self._latest_first):
            return None
        return set(islice(self._latest_first, behind))
