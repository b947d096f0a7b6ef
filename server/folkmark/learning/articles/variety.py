"""Keeps one reader, one site or one topic from filling a list."""

import numpy as np

from folkmark.learning.arrays import Floats, Integers


class Quota:
    """Lets each group of pages have `allowance` places before other groups go first."""

    def __init__(self, groups: Integers, allowances: Floats | float) -> None:
        """A page whose group is -1 is in none."""
        self.groups = groups
        self.allowances = np.where(groups == -1, np.inf, np.maximum(np.ceil(allowances), 1))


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
