"""Wang, Yuan and Yun (2012): tags by collaborative filtering, or else by text similarity."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain

import numpy as np

from folkmark.learning.arrays import Floats
from folkmark.learning.stemming import stem
from folkmark.learning.tags import reasons
from folkmark.learning.tags.corpus import proportions
from folkmark.learning.tags.index import Stored, TagIndex
from folkmark.learning.tags.query import Options, Query, Suggestion
from folkmark.learning.tags.reading import Reading
from folkmark.learning.tags.rows import MOST, Cells

# In tenths, so that equal weights stay exactly equal.
_POSITION_WEIGHTS = (10, 8, 6, 4, 2)
_LATER_WEIGHT = 1


def tag_weights(saves: Iterable[Stored]) -> dict[str, float]:
    return _weigh(_count_uses(saves))


def _count_uses(saves: Iterable[Stored]) -> Counter[tuple[int, str]]:
    """How often each tag stands at each place."""
    return Counter(chain.from_iterable(enumerate(save.tags) for save in saves))


def _weigh(uses: Mapping[tuple[int, str], int]) -> dict[str, float]:
    """Weight(t) = Freq(t) + Seq(t): section 3.1."""
    tenths: dict[str, int] = {}
    for (place, tag), count in uses.items():
        position = _POSITION_WEIGHTS[place] if place < len(_POSITION_WEIGHTS) else _LATER_WEIGHT
        tenths[tag] = tenths.get(tag, 0) + count * (10 + position)
    return {tag: weight / 10 for tag, weight in tenths.items()}


def merge_stems(weights: Mapping[str, float]) -> dict[str, float]:
    """Add up the tags with one Porter stem, under the heaviest real spelling."""
    heaviest: dict[str, str] = {}
    totals: defaultdict[str, float] = defaultdict(float)
    for tag, weight in weights.items():
        group = stem(tag)
        totals[group] += weight
        rival = heaviest.setdefault(group, tag)
        if rival is not tag and (-weight, tag) < (-weights[rival], rival):
            heaviest[group] = tag
    return {tag: round(totals[group], 1) for group, tag in heaviest.items()}


def discrimination(squares: Floats) -> Floats:
    """WD(w), from the sum over pages of Pro(p, w) squared: equation 2, as printed.

    The sum is not bounded by 1, so WD of a frequent word passes through 0 and then grows.
    """
    return np.abs(1 - squares)


def importance(cells: Cells, discriminations: Floats, pages: int) -> Floats:
    """RS(p) of each page, given WD for each cell: equation 3."""
    return np.bincount(cells.rows, proportions(cells) * discriminations, pages).astype(float)


def page_cells(counts: Mapping[str, int]) -> Cells:
    """One page as a table of one row, whose words are numbered as they come."""
    values = np.minimum(np.array(list(counts.values()), np.intp), MOST)
    return Cells(np.zeros_like(values), np.arange(len(values)), values)


def similarities(
    counts: Mapping[str, int], personal: TagIndex, community: TagIndex, delta: float
) -> dict[str, float]:
    """Sim = RS(a) · RS(b) · cosine of each page that is above δ: equation 5.

    The pages are those that the reader may know: all shared ones and their own, each once.
    """
    shared = personal.pages.keys() & community.pages.keys()
    twice = [personal.pages[page][0].slot for page in shared]
    own_squares = personal.corpus.squares_without(twice)
    shared_squares = community.corpus.squares_without([])
    asked_squares = (
        own_squares[personal.words.find(counts)] + shared_squares[community.words.find(counts)]
    )
    asked = page_cells(counts)
    asked_importance = importance(asked, discrimination(asked_squares), 1)[0]
    if len(community):
        # Each index numbers words in its own way; both need the sum over all pages.
        own = np.flatnonzero(own_squares)
        theirs = community.words.find(map(personal.words.names.__getitem__, own.tolist()))
        own, theirs = own[theirs > 0], theirs[theirs > 0]
        own_squares[own] = shared_squares[theirs] = own_squares[own] + shared_squares[theirs]

    found: dict[str, float] = {}
    for index, squares, skipped in (
        (personal, own_squares, twice),
        (community, shared_squares, []),
    ):
        discriminations = discrimination(squares)
        slots, cosines = index.corpus.cosines(dict(zip(counts, asked.counts.tolist(), strict=True)))
        # RS is a mean of WD, so the highest WD rules pages out before their words are read.
        possible = asked_importance * discriminations.max() * cosines > delta
        possible &= ~np.isin(slots, skipped)
        slots, cosines = slots[possible], cosines[possible]
        values = asked_importance * index.corpus.importances(slots.tolist(), discriminations)
        values *= cosines
        pages = [index.slots[slot].page for slot in slots[values > delta].tolist()]
        found.update(zip(pages, values[values > delta].tolist(), strict=True))
    return found


def suggest(
    query: Query, personal: TagIndex, community: TagIndex, options: Options
) -> list[Suggestion]:
    """The algorithm of section 3.3."""
    saves = community.pages.get(query.page.key, [])
    collaborative = len(saves) > options.epsilon
    if not collaborative:
        pages = similarities(Reading(query.page).counts(), personal, community, options.delta)
        pages.pop(query.page.key, None)
        saves = [s for p in pages for s in community.pages.get(p, ()) if s.reader != query.reader]
        saves += chain.from_iterable(filter(None, map(personal.pages.get, pages)))
        if options.epsilon:
            taggers = Counter(save.page for save in saves)
            saves = [save for save in saves if taggers[save.page] > options.epsilon]
    uses = _count_uses(saves)
    weights = merge_stems(_weigh(uses))
    chosen = {stem(tag) for tag in query.chosen}
    best = heapq.nsmallest(query.limit + len(chosen), weights, key=lambda t: (-weights[t], t))
    places = {place for place, _ in uses}
    explain = reasons.other_readers if collaborative else reasons.similar_saves
    known = personal.vocabularies.get(query.reader, {})
    return [
        Suggestion(tag, weights[tag], explain(sum(uses[p, tag] for p in places)), tag not in known)
        for tag in best
        if stem(tag) not in chosen
    ][: query.limit]
