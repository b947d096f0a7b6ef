"""Wang, Yuan and Yun (2012): tags by collaborative filtering, or else by text similarity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from folkmark.learning.stemming import stem
from folkmark.learning.tags import reasons
from folkmark.learning.tags.corpus import proportions
from folkmark.learning.tags.index import Stored, TagIndex
from folkmark.learning.tags.query import Options, Query, Suggestion
from folkmark.learning.tags.reading import Reading
from folkmark.learning.tags.rows import MOST, Cells, Floats

# In tenths, so that equal weights stay exactly equal.
_POSITION_WEIGHTS = (10, 8, 6, 4, 2)
_LATER_WEIGHT = 1


def tag_weights(saves: Iterable[Stored]) -> dict[str, float]:
    """Weight(t) = Freq(t) + Seq(t): section 3.1."""
    tenths: dict[str, int] = {}
    for save in saves:
        for place, tag in enumerate(save.tags):
            position = _POSITION_WEIGHTS[place] if place < len(_POSITION_WEIGHTS) else _LATER_WEIGHT
            tenths[tag] = tenths.get(tag, 0) + 10 + position
    return {tag: weight / 10 for tag, weight in tenths.items()}


def merge_stems(weights: Mapping[str, float]) -> dict[str, float]:
    """Add up the tags with one Porter stem, under the heaviest real spelling."""
    groups = defaultdict(list)
    for tag in sorted(weights, key=lambda tag: (-weights[tag], tag)):
        groups[stem(tag)].append(tag)
    return {tags[0]: round(sum(weights[tag] for tag in tags), 1) for tags in groups.values()}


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

    def discriminate(words: list[str]) -> Floats:
        return discrimination(
            own_squares[personal.words.find(words)] + shared_squares[community.words.find(words)]
        )

    asked = page_cells(counts)
    asked_importance = importance(asked, discriminate(list(counts)), 1)[0]
    # RS is a mean of WD, so the highest WD rules out most pages before their words are read.
    ceiling = max(1, own_squares.max() + shared_squares.max() - 1)
    found = {}
    for index, skipped in ((personal, twice), (community, [])):
        slots, cosines = index.corpus.cosines(dict(zip(counts, asked.counts.tolist(), strict=True)))
        possible = (asked_importance * ceiling * cosines > delta) & ~np.isin(slots, skipped)
        slots, cosines = slots[possible], cosines[possible]
        cells = index.corpus.cells(slots.tolist())
        words, places = np.unique(cells.words, return_inverse=True)
        discriminations = discriminate([index.words.names[word] for word in words.tolist()])
        values = asked_importance * importance(cells, discriminations[places], len(slots)) * cosines
        for slot, value in zip(slots.tolist(), values.tolist(), strict=True):
            if value > delta:
                found[index.slots[slot].page] = value
    return found


def suggest(
    query: Query, personal: TagIndex, community: TagIndex, options: Options
) -> list[Suggestion]:
    """The algorithm of section 3.3."""
    saves = community.pages.get(query.page.key, [])
    collaborative = len(saves) > options.epsilon
    if not collaborative:
        saves = []
        for page in similarities(Reading(query.page).counts(), personal, community, options.delta):
            others = [s for s in community.pages.get(page, ()) if s.reader != query.reader]
            taggers = others + personal.pages.get(page, [])
            if len(taggers) > options.epsilon and page != query.page.key:
                saves += taggers
    weights = merge_stems(tag_weights(saves))
    chosen = {stem(tag) for tag in query.chosen}
    ranked = sorted((t for t in weights if stem(t) not in chosen), key=lambda t: (-weights[t], t))
    voters = {(tag, s.reader if collaborative else s.page) for s in saves for tag in s.tags}
    votes = Counter(tag for tag, _ in voters)
    explain = reasons.other_readers if collaborative else reasons.similar_pages
    known = personal.vocabularies.get(query.reader, {})
    return [
        Suggestion(tag, weights[tag], explain(votes[tag]), tag not in known)
        for tag in ranked[: query.limit]
    ]
