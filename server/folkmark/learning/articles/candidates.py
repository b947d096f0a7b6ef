"""Walks from the asker to other pages in several ways, and keeps the best of each walk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from folkmark.learning.articles.asking import Asking
from folkmark.learning.articles.index import ArticleIndex
from folkmark.learning.articles.neighbours import Neighbours
from folkmark.learning.articles.postings import Ints, Reals, best, join, relative, sums
from folkmark.learning.articles.profile import Profile

_BEST_OF_A_WALK = 30
_CROWD_TAGS = 10
_SAVES_OF_A_CROWD_TAG = 120
_SAVES_OF_A_READER = 200
_TRAILS = 120
_TRAIL_REACH = 12
_RECENT_SAVES = 800
_RIDGE = 10


class Candidates(NamedTuple):
    pages: Ints
    """Slots, in the order of their fingerprints."""
    signals: dict[str, Reals]
    """Each walk's score for each page."""


class _Pool:
    """The pages that the walks reach, numbered afresh so that no array spans all pages."""

    def __init__(self, index: ArticleIndex, *reached: Ints) -> None:
        pages = np.concatenate(reached).astype(np.intp)
        numbers = np.arange(len(pages), dtype=np.int32)
        seen_at = np.empty(len(index.pages), np.int32)
        seen_at[pages] = numbers
        self.pages = pages[seen_at[pages] == numbers]
        seen_at[self.pages] = numbers[: len(self.pages)]
        self._places = seen_at
        self._page_of = index.page

    def find(self, pages: Ints) -> Ints:
        return self._places[pages].astype(np.intp)

    def places(self, rows: Ints) -> Ints:
        return self.find(self._page_of[rows])

    def total(self, places: Ints, weights: Reals) -> Reals:
        return sums(places, weights, len(self.pages))


class _Trails:
    """What other readers saved just before and after they saved the asker's pages."""

    def __init__(self, index: ArticleIndex, near: Neighbours) -> None:
        promise = near.co_weights * 0.8**near.co_ages * (0.3 + near.pages_alike[near.co_readers])
        starts = best(promise, index.moment[near.co_saves], _TRAILS)
        turns = index.turn[near.co_saves[starts]]
        libraries = index.readers.saves
        trails = [
            libraries[reader][max(turn - _TRAIL_REACH, 0) : turn + _TRAIL_REACH + 1]
            for reader, turn in zip(near.co_readers[starts].tolist(), turns.tolist(), strict=True)
        ]
        self.rows = join(trails)
        self._trail = np.repeat(np.arange(len(starts)), [len(trail) for trail in trails])
        self._step = index.turn[self.rows] - turns[self._trail]
        self._promise = promise[starts]
        self._weight, self._age = near.co_weights[starts], near.co_ages[starts]

    def scores(self, pool: _Pool, own_ages: Ints) -> dict[str, Reals]:
        """`own_ages` has, for each page of the pool, the age of the asker's save or -1."""
        places, trail, step = pool.places(self.rows), self._trail, self._step
        distance, side = np.abs(step), np.sign(step)
        fading = (0.8 ** np.arange(_TRAIL_REACH + 1))[distance]
        # A reader who saved several of the asker's pages in a row is probably on the same path,
        # and their order tells which way along it the asker is going.
        own = np.flatnonzero((own_ages[places] >= 0) & (step != 0))
        gap = self._age[trail[own]] - own_ages[places[own]]
        match = fading[own] / np.sqrt(1 + np.abs(gap))
        agreement = sums(trail[own], match, len(self._age))
        heading = sums(trail[own], match * side[own] * np.sign(gap), len(self._age))
        fresh = self._weight * 0.5**self._age
        along = np.maximum(agreement[trail] + heading[trail] * side, 0)
        weights = {
            "trail": self._promise[trail] / (1 + distance),
            "trail_next": fresh[trail] * (step > 0) * fading**1.5,
            "trail_along": (self._weight * 0.7**self._age)[trail] * along * fading,
            "trail_last": (self._age == 0)[trail] / (1 + distance) ** 2,
            "trail_wide": self._weight[trail] / (3 + distance),
        }
        scores = {name: pool.total(places, weight) for name, weight in weights.items()}
        return {**scores, "on_a_path": np.full(len(pool.pages), agreement @ fresh)}


def find_candidates(asking: Asking, profile: Profile, near: Neighbours) -> Candidates:
    """At least as many pages as were asked for, if the community has that many new ones."""
    count = max(_BEST_OF_A_WALK, asking.request.limit)
    if asking.personal:
        found = _walk(asking, profile, near, count, np.zeros(0, np.intp))
        if len(found.pages) >= 2 * asking.request.limit:
            return found
    # This looks at every page, so it waits until the walks have come back short.
    savers = asking.community.pages.sizes.astype(np.float64)
    return _walk(
        asking, profile, near, 2 * count, asking.best_pages(asking.community, savers, 2 * count)
    )


def _walk(
    asking: Asking, profile: Profile, near: Neighbours, count: int, popular: Ints
) -> Candidates:
    index = asking.community
    crowd = near.best_tags(near.crowd_tags, near.crowd_recent, _CROWD_TAGS)
    crowd_rows, crowd_places = near.windows(
        index.tags, near.crowd_tags[crowd], _SAVES_OF_A_CROWD_TAG
    )
    their_rows, whose = index.around(index.readers, near.nearest, profile.now, _SAVES_OF_A_READER)
    trails = _Trails(index, near)
    recent_rows = join(
        [index.timeline[max(profile.now - _RECENT_SAVES, 0) : profile.now + _RECENT_SAVES]]
    )
    ages = np.flatnonzero(profile.pages >= 0)
    reached = (near.tag_saves, crowd_rows, their_rows, trails.rows, recent_rows)
    pool = _Pool(index, *(index.page[rows] for rows in reached), profile.pages[ages], popular)
    own_ages = np.full(len(pool.pages), -1)
    own_ages[pool.find(profile.pages[ages])] = ages

    savers = index.pages.sizes[pool.pages].astype(np.float64)
    length = np.sqrt(index.page_square[pool.pages] + 2)
    by_tag, tags = pool.places(near.tag_saves), near.tag_places
    by_crowd = near.crowd_recent[crowd][crowd_places]
    scores = {
        "savers": savers,
        "lasting_tags": pool.total(by_tag, profile.lasting[tags]) / length,
        "recent_tags": pool.total(by_tag, (profile.recent / np.sqrt(profile.tag_sizes))[tags]),
        "crowd_tags": pool.total(pool.places(crowd_rows), by_crowd) / length,
        **_nearest_readers(near, pool, their_rows, whose),
        **trails.scores(pool, own_ages),
        **_trends(index, profile, near, pool, recent_rows),
    }
    scores["nearest_alone"] = scores["nearest"] / savers**1.5

    prints = index.page_print[pool.pages]
    new = asking.is_new(prints)
    kept = np.unique(np.concatenate([best(scores[name] * new, prints, count) for name in _SOURCES]))
    kept = np.union1d(kept, _others(index.page_site[pool.pages], kept, scores, prints, new, count))
    kept = kept[np.argsort(prints[kept])]
    return Candidates(pool.pages[kept], {name: score[kept] for name, score in scores.items()})


def _others(
    sites: Ints,
    kept: Ints,
    scores: dict[str, Reals],
    prints: Ints,
    new: NDArray[np.bool_],
    count: int,
) -> Ints:
    """Pages for the rules of variety to turn to when one site or topic leads every walk."""
    found = [best(new.astype(np.float32), prints, count // 2)]
    names, uses = np.unique(sites[kept], return_counts=True)
    if uses.max(initial=0) > len(kept) / 2 and (elsewhere := sites != names[uses.argmax()]).any():
        merit = np.sum([relative(scores[name]) for name in _SOURCES], axis=0)
        found.append(best(merit * new * elsewhere, prints, count))
    return np.concatenate(found)


_SOURCES = (
    "savers", "lasting_tags", "recent_tags", "crowd_tags", "nearest", "nearest_alone", "ridge",
    "trail", "trail_next", "trail_along", "trend", "trend_alike",
)  # fmt: skip


def _nearest_readers(near: Neighbours, pool: _Pool, rows: Ints, whose: Ints) -> dict[str, Reals]:
    """Votes of the nearest readers, by likeness and by how well each explains the asker's saves."""
    places, readers = pool.places(rows), near.nearest
    likeness = near.pages_alike[readers] ** 2 + 0.3 * near.tags_alike[readers] ** 2
    # Only pages that several of them saved add to the products between readers.
    several = np.bincount(places, minlength=len(pool.pages)) > 1
    counted = several[places]
    saved = np.zeros((len(readers), np.count_nonzero(several)), np.float32)
    saved[whose[counted], (np.cumsum(several) - 1)[places[counted]]] = 1
    products = (saved @ saved.T).astype(np.float64)
    np.fill_diagonal(products, near.sizes[readers] + _RIDGE)
    coefficients = np.linalg.solve(products, near.overlap[readers])
    return {
        "nearest": pool.total(places, likeness[whose]),
        "ridge": pool.total(places, coefficients[whose]),
    }


def _trends(
    index: ArticleIndex, profile: Profile, near: Neighbours, pool: _Pool, rows: Ints
) -> dict[str, Reals]:
    """What was saved around the time of the asker's latest save. A burst counts for less."""
    places, readers = pool.places(rows), index.reader[rows].astype(np.intp)
    delay = index.moment[rows] - profile.now
    voice = near.others / np.sqrt(np.maximum(sums(readers, None, len(near.sizes)) / 10, 1))
    alike = voice * (0.05 + near.pages_alike + near.tags_alike + relative(near.by_leading))
    distance = np.abs(delay)
    return {
        "trend": pool.total(places, voice[readers] / (1 + distance / 200)),
        "trend_alike": pool.total(
            places, alike[readers] * np.where(delay > 0, 1, 0.6) / (1 + distance / 30)
        ),
    }
