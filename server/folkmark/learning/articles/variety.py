"""Keeps one reader, one site or one topic from filling a list."""

import numpy as np

from folkmark.learning.arrays import Floats, Integers
from folkmark.learning.articles.asking import Asking
from folkmark.learning.articles.index import ArticleIndex
from folkmark.learning.articles.neighbours import FULL_VOICE, Neighbours
from folkmark.learning.articles.profile import Profile

_ONE_STRANGER = 1 / 5
"""A share of a list."""
_LISTS_A_ROUND = 20


class Quota:
    """Lets each group of pages have `allowance` places before other groups go first."""

    def __init__(self, groups: Integers, allowances: Floats | float) -> None:
        """A page whose group is -1 is in none."""
        self.groups = groups
        self.allowances = np.where(groups == -1, np.inf, np.maximum(np.ceil(allowances), 1))

    def places_filled(self) -> int:
        """How long a list these pages make before a group goes beyond its allowance."""
        _, first, sizes = np.unique(self.groups, return_index=True, return_counts=True)
        return int(np.minimum(sizes, self.allowances[first]).sum())


def reader_quota(index: ArticleIndex, near: Neighbours, pages: Integers, limit: int) -> Quota:
    """Groups the pages that have one saver by that reader, on whose word alone they rest.

    Readers earn more of a list by the share of their saves that the asker has too, which saving
    a great many pages only lowers.
    """
    alone = np.flatnonzero(index.pages.sizes[pages] == 1)
    savers = np.full(len(pages), -1)
    savers[alone] = index.reader[index.pages.saves_of(pages[alone])]
    size = near.sizes[savers]
    trust = _ONE_STRANGER * FULL_VOICE / np.maximum(size, FULL_VOICE)
    return Quota(savers, limit * (trust + 10 * near.overlap[savers] / np.maximum(size, 1)))


def best_within_reader_quota(asking: Asking, scores: Floats) -> Integers:
    """`Asking.best_pages` of the community, with one reader's pages capped as in the blend."""
    index, limit = asking.community, asking.request.limit
    near, left = Neighbours(asking, Profile(asking)), scores.copy()
    pages: Integers = np.zeros(0, np.intp)
    while len(more := asking.best_pages(index, left, _LISTS_A_ROUND * limit)):
        pages = np.concatenate([pages, more])
        quota = reader_quota(index, near, pages, limit)
        if quota.places_filled() >= limit:
            break
        # One reader can hold thousands of the best pages. The next round looks past them.
        readers, held = np.unique(quota.groups, return_counts=True)
        theirs = index.page[index.readers.saves_of(readers[(held >= limit) & (readers >= 0)])]
        left[more] = left[theirs[index.pages.sizes[theirs] == 1]] = 0
    return pages[choose(limit, [reader_quota(index, near, pages, limit)])]


def choose(count: int, quotas: list[Quota]) -> list[int]:
    """The places of `count` pages in a list that has the best first, in rising order.

    Each step takes the best of the pages whose groups have used up their allowances least
    often, the first quota deciding before the second. So a list is never cut short, and a
    quota that no page can meet, as when all are on one site, leaves the others in force.
    """
    groups = np.array([quota.groups for quota in quotas])
    allowances = np.array([quota.allowances for quota in quotas])
    precedence = float(count + 1) ** np.arange(len(quotas))[::-1]
    taken = np.zeros(groups.shape)
    barred = np.zeros(groups.shape[1])
    for _ in range(min(count, len(barred))):
        place = np.argmin(precedence @ np.floor(taken / allowances) + barred)
        barred[place] = np.inf
        taken += groups == groups[:, place, np.newaxis]
    places: list[int] = np.flatnonzero(barred).tolist()
    return places
