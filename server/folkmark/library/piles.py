"""Sorts an import's entries by owner on disk, however many there are."""

import marshal
import tempfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from folkmark.formats.entry import Entry, as_tuple


def by_owner(owned: Iterable[tuple[int, Entry]]) -> Iterator[tuple[int, Entry]]:
    """Owners in order of their first entry, and each one's entries in the order given."""
    piles: dict[int, array[int]] = defaultdict(lambda: array("Q"))
    with tempfile.TemporaryFile() as file:
        for owner, entry in owned:
            moments = [moment and moment.isoformat() for moment in (entry.added, entry.modified)]
            entry.added = entry.modified = None
            piles[owner].extend(
                (file.tell(), file.write(marshal.dumps((as_tuple(entry), moments))))
            )
        for owner, pile in piles.items():
            for start, size in zip(pile[::2], pile[1::2], strict=True):
                file.seek(start)
                values, moments = marshal.loads(file.read(size))
                entry = Entry(*values)
                entry.added, entry.modified = (m and datetime.fromisoformat(m) for m in moments)
                yield owner, entry
