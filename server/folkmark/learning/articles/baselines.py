"""Pitsilis and Wang's method and the ones that they compare it with, each scoring every page."""

from collections.abc import Callable

import numpy as np

from folkmark.learning.arrays import Floats, Integers
from folkmark.learning.articles import reasons
from folkmark.learning.articles.asking import Asking
from folkmark.learning.articles.index import fingerprint
from folkmark.learning.articles.postings import ratio, sums
from folkmark.learning.articles.request import Pick
from folkmark.learning.articles.variety import best_within_reader_quota


def competency(asking: Asking) -> list[Pick]:
    """Pitsilis and Wang, equation 7. The asker chose their feeds, so those are never capped."""
    model, found = asking.competency, []
    for crowd, scores in zip(model.crowds, model.scores(), strict=True):
        if asking.request.capped and crowd.index is asking.community:
            pages = best_within_reader_quota(asking, scores)
        else:
            pages = asking.best_pages(crowd.index, scores, asking.request.limit)
        found += [(crowd.index.pages.names[page], scores.item(page)) for page in pages.tolist()]
    found.sort(key=lambda pair: (-np.float32(pair[1]), fingerprint(pair[0])))
    del found[asking.request.limit :]
    picks = []
    for (key, score), evidence in zip(
        found, model.evidence([key for key, _ in found]), strict=True
    ):
        main = evidence.readers[0]
        reason = reasons.shares_topics(len(main.clusters), evidence.savers, feed=main.reader < 0)
        picks.append(Pick(key, score, reason))
    return picks


def vector_space(asking: Asking) -> list[Pick]:
    """Pitsilis and Wang, equation 3: the cosine between a reader's and a page's tag counts."""
    tags, uses = asking.tag_uses
    products = _through_tags(asking, tags, uses)
    lengths = np.sqrt(asking.community.page_square[: len(products)] * (uses @ uses))
    return _picks(asking, ratio(products, lengths), _by_own_tags)


def peng_tag(asking: Asking) -> list[Pick]:
    """Pitsilis and Wang, equation 1: the sum over tags of p(tag | reader) p(page | tag)."""
    tags, uses = asking.tag_uses
    shared = tags >= 0
    weights = uses[shared] / uses.sum() / asking.community.tags.sizes[tags[shared]]
    return _picks(asking, _through_tags(asking, tags[shared], weights), _by_own_tags)


def peng_topic(asking: Asking) -> list[Pick]:
    """Pitsilis and Wang, equation 2: equation 1 with clusters in place of tags."""
    table, shared = asking.competency.crowds[0].memberships, asking.community.tags
    uses = asking.tag_uses[1]
    interest = np.zeros(len(table.columns))
    for tag, count in zip(asking.personal.tags.slots, uses.tolist(), strict=True):
        if (cluster := asking.clusters.cluster(tag)) is not None and cluster in table.columns:
            interest[table.columns[cluster]] += count
    tags = np.flatnonzero(shared.sizes)
    tags = tags[table.tag_column[tags] >= 0]
    columns = table.tag_column[tags]
    volume = sums(columns, shared.sizes[tags].astype(np.float64), len(interest))
    weights = ratio(interest, volume * uses.sum())[columns]
    scores = _through_tags(asking, tags, weights)
    return _picks(asking, scores, lambda *_: "Tagged within your topics")


def popular(asking: Asking) -> list[Pick]:
    """The pages with the most savers."""
    return _picks(asking, asking.community.pages.sizes.astype(np.float64), _by_savers)


def random(asking: Asking) -> list[Pick]:
    """Pages in an order that depends on nothing but their keys, the reader and the seed."""
    index, request = asking.community, asking.request
    salt = fingerprint(f"{request.reader} {request.seed}")
    pages = np.flatnonzero(index.pages.sizes)
    # Multiply-shift hashing: a generator's draws would depend on the slots that pages have.
    mixed = index.page_print[pages].astype(np.uint64) * np.uint64(salt | 1)
    scores = np.zeros(len(index.pages))
    scores[pages] = ((mixed >> np.uint64(40)) + 1) / 2**24
    return _picks(asking, scores, lambda *_: "Picked at random")


def _through_tags(asking: Asking, tags: Integers, weights: Floats) -> Floats:
    """The pages-by-tags matrix of counts times a vector that is zero but for these tag slots."""
    index = asking.community
    wanted = (tags >= 0) & (weights > 0)
    rows, places = index.tags.gather(tags[wanted])
    return sums(index.page[rows], weights[wanted][places], len(index.pages))


def _picks(asking: Asking, scores: Floats, reason: Callable[[Asking, int], str]) -> list[Pick]:
    return [
        Pick(asking.community.pages.names[page], scores.item(page), reason(asking, page))
        for page in asking.best_pages(asking.community, scores, asking.request.limit).tolist()
    ]


def _by_savers(asking: Asking, page: int) -> str:
    return reasons.saved_by(asking.community.pages.sizes.item(page))


def _by_own_tags(asking: Asking, page: int) -> str:
    return reasons.tagged_like_yours(asking.own_tags_on(page)[:2])
