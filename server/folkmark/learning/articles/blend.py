"""The default method: candidates from several walks, a learned ranker, and rules for variety."""

import numpy as np

from folkmark.learning.arrays import Floats, Integers
from folkmark.learning.articles import reasons
from folkmark.learning.articles.asking import Asking
from folkmark.learning.articles.neighbours import FULL_VOICE
from folkmark.learning.articles.request import Pick
from folkmark.learning.articles.signals import SIGNALS, Description
from folkmark.learning.articles.variety import Quota, choose
from folkmark.learning.ranker import shipped_ranker

RANKER_FILE = "articles.npz"

# Shares of a list.
_ONE_SITE = 1 / 3
_ONE_TOPIC = 3 / 4
_ONE_STRANGER = 1 / 5


def blend(asking: Asking) -> list[Pick]:
    """A score is the chance that the page is among the asker's next saves."""
    if not asking.community:
        return []
    found = Description(asking)
    ranker = asking.ranker
    if ranker is None or not ranker.reads(SIGNALS):
        ranker = shipped_ranker(RANKER_FILE)
    scores = ranker.score(found.matrix())
    if not asking.personal:
        # With nothing known of the asker, what many readers saved of late is the best guess.
        scores = found.signals["savers"] + found.signals["trend"]
        scores = scores / (scores.sum() or 1)
    # Rounding keeps the last bits of a sum from deciding between equal pages.
    scores = np.round(scores.astype(np.float32), 7).astype(np.float64)
    order = np.argsort(-scores, kind="stable")
    chosen = order[choose(asking.request.limit, _quotas(asking, found, order))]
    keys = [asking.community.pages.names[page] for page in found.pages[chosen].tolist()]
    return list(map(Pick, keys, scores[chosen].tolist(), _reasons(asking, found, chosen)))


def _quotas(asking: Asking, found: Description, order: Integers) -> list[Quota]:
    limit, near = asking.request.limit, found.near
    # A page with one saver rests on that reader's word alone. Readers earn more of a list by the
    # share of their saves that the asker has too, which saving a great many pages only lowers.
    sole = found.sole_savers()[order]
    size = near.sizes[sole]
    trust: Floats = _ONE_STRANGER * FULL_VOICE / np.maximum(size, FULL_VOICE)
    trust += 10 * near.overlap[sole] / np.maximum(size, 1)
    return [
        Quota(sole, limit * trust),
        Quota(asking.community.page_site[found.pages[order]], limit * _ONE_SITE),
        Quota(found.topics()[order], limit * _ONE_TOPIC),
    ]


def _reasons(asking: Asking, found: Description, chosen: Integers) -> list[str]:
    facts = (found.pages, found.signals["savers"], found.signals["most_overlap"])
    return [
        reasons.blended(
            int(savers),
            int(overlap),
            found.near.complete and savers <= found.savers_read,
            asking.own_tags_on(page)[:2],
        )
        for page, savers, overlap in zip(*(fact[chosen].tolist() for fact in facts), strict=True)
    ]
