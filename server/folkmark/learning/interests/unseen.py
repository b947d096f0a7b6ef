"""Ranks pages that a reader has not seen, such as the entries of their feeds."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from folkmark.learning.interests.index import InterestIndex, cells_of
from folkmark.learning.interests.terms import STRENGTH, quotable_words, site_of, terms_of
from folkmark.learning.interests.variety import row_starts, strongest_terms, varied
from folkmark.learning.records import Page
from folkmark.learning.tags.rows import Floats, Integers, Numbering, unpack

DAY = 86_400
LATEST_SAVES = 400
HALF_LIFE_SAVES = 100
LATEST_SHARE = 0.5
HALF_LIFE_DAYS = 7
FRESHNESS = 0.25
"""The part of its score that an entry loses with age."""
QUOTED_LENGTH = 400


@dataclass(frozen=True, slots=True)
class Unseen:
    page: Page
    """A feed entry's summary is the description, and its categories are the keywords."""
    published: float


@dataclass(frozen=True, slots=True)
class Match:
    key: str
    score: float
    """From 0 to 1."""
    reason: str


class Candidates:
    """Unseen pages, read once and then ranked again and again. A repeated page counts once."""

    def __init__(self, unseen: Iterable[Unseen]) -> None:
        newest_first = sorted(unseen, key=lambda each: (-each.published, each.page.key))
        self.terms = Numbering()
        rows: dict[str, bytes] = {}
        self.labels: list[str] = []
        published = []
        for entry in newest_first:
            page = entry.page
            if page.key not in rows:
                rows[page.key] = self.terms.pack(terms_of(page))
                label = " ".join((page.title, *page.keywords, page.description[:QUOTED_LENGTH]))
                self.labels.append(label)
                published.append(entry.published)
        self.keys = list(rows)
        cells = unpack(list(rows.values()))
        self.cells = cells._replace(words=cells.words.astype(np.intp))
        self.starts = row_starts(self.cells)
        self.frequencies = np.bincount(self.cells.words, minlength=len(self.terms.names))
        self.is_word = np.array([site_of(term) is None for term in self.terms.names])
        values = STRENGTH[cells.counts] * np.log(1 + len(rows) / self.frequencies[cells.words])
        self.values = values / np.bincount(cells.rows, values)[cells.rows]
        # Ages count from the newest entries, as a feed's dates and the clock can both be wrong.
        now = np.quantile(published, 0.95) if published else 0
        days = np.maximum(now - np.array(published), 0) / DAY
        self.freshness = 1 - FRESHNESS * (1 - 0.5 ** (days / HALF_LIFE_DAYS))
        self._numbered: tuple[Numbering, int, Integers] | None = None

    def numbers_in(self, other: Numbering) -> Integers:
        """Each term's number in another numbering, which only ever grows."""
        if self._numbered and self._numbered[0] is other:
            _, known, numbers = self._numbered
            numbers[self.terms.find(other.names[known:])] = np.arange(known, len(other.names))
            numbers[0] = 0
        else:
            numbers = other.find(self.terms.names)
        self._numbered = other, len(other.names), numbers
        return numbers


def rank_unseen(
    index: InterestIndex, candidates: Candidates, limit: int = 20, excluded: Container[str] = ()
) -> list[Match]:
    """The best pages that are neither saved nor excluded; the newest where nothing matches."""
    if not candidates.keys:
        return []
    numbers = candidates.numbers_in(index.terms)
    cells, starts = candidates.cells, candidates.starts
    gains = _appeal(index, candidates, numbers)[cells.words] * candidates.values
    scores = (np.add.reduceat(gains, starts) + 1e-6) * candidates.freshness
    topics = strongest_terms(cells, starts, gains * candidates.is_word[cells.words])
    ends = [*starts[1:].tolist(), len(gains)]

    def match(place: int, score: float) -> Match:
        span = slice(starts[place], ends[place])
        terms = cells.words[span][np.argsort(-gains[span].astype(np.float32), kind="stable")]
        counts = index.frequencies[numbers[terms]].tolist()
        names = [candidates.terms.names[term] for term in terms.tolist()]
        reason = _reason(zip(names, counts, strict=True), candidates.labels[place])
        return Match(candidates.keys[place], score, reason)

    def wanted(pick: tuple[int, float]) -> bool:
        key = candidates.keys[pick[0]]
        return not index.pages[key] and key not in excluded

    picks = filter(wanted, varied(scores, cells.words[starts], topics))
    return [match(*pick) for pick in islice(picks, limit)]


def _appeal(index: InterestIndex, candidates: Candidates, numbers: Integers) -> Floats:
    """For each term, the chance that a page with it is the reader's rather than a candidate."""
    latest = cells_of(index.timeline[: -LATEST_SAVES - 1 : -1])
    decay = 0.5 ** (np.arange(min(len(index), LATEST_SAVES)) / HALF_LIFE_SAVES)
    lately = np.bincount(latest.words, decay[latest.rows], len(index.terms.names))[numbers]
    share = LATEST_SHARE * lately / (decay.sum() or 1)
    share += (1 - LATEST_SHARE) * index.frequencies[numbers] / (len(index) or 1)
    appeal: Floats = share / (share + (candidates.frequencies + 1) / len(candidates.keys))
    return appeal


def _reason(counted_terms: Iterable[tuple[str, int]], label: str) -> str:
    words = quotable_words([label])
    for term, count in counted_terms:
        if count and (site := site_of(term)):
            return f"You saved {count:,} {'page' if count == 1 else 'pages'} from {site}"
        if count and term in words:
            return f"Like {count:,} of your bookmarks, it mentions “{words[term]}”"
    return "From a feed that you follow"
