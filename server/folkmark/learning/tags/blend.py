"""The default method: a small learned ranker weighs every kind of evidence."""

import numpy as np

from folkmark.learning.ranker import Ranker, shipped_ranker
from folkmark.learning.tags.baselines import one_spelling_each
from folkmark.learning.tags.explain import explain
from folkmark.learning.tags.index import TagIndex
from folkmark.learning.tags.query import Options, Query, Suggestion
from folkmark.learning.tags.signals.gather import SIGNALS, gather

RANKER_FILE = "tags.npz"
LIKELY = 0.15
CONFIDENT = 0.85
"""The lowest chance at which four in five were right in every library left out of training."""


def _ranker(query: Query, personal: TagIndex, community: TagIndex, options: Options) -> Ranker:
    """A server's ranker knows shared saves only, so a mostly private library keeps the shipped."""
    if options.ranker and options.ranker.reads(SIGNALS):
        shared = community.vocabularies.get(query.reader, {})
        if 2 * len(shared) >= len(personal.vocabularies.get(query.reader, {})):
            return options.ranker
    return shipped_ranker(RANKER_FILE)


def suggest(
    query: Query, personal: TagIndex, community: TagIndex, options: Options
) -> list[Suggestion]:
    evidence = gather(query, personal, community)
    # Rounding makes equal evidence tie, whatever order it was summed in. Ties go by key.
    chances = _ranker(query, personal, community, options).score(evidence.table).round(5)
    rows = {evidence.tags[row]: row for row in np.argsort(-chances, kind="stable").tolist()}
    # A newcomer has no tags to fall back on, so weaker guesses are worth showing.
    likely = LIKELY * min(1, (len(personal) + 3) / 12)
    found = []
    for tag in one_spelling_each(query, rows):
        chance = float(chances[rows[tag]])
        signals = dict(zip(SIGNALS, evidence.table[rows[tag]].tolist(), strict=True))
        new = tag not in evidence.sheet.known
        reason = explain(tag, signals, evidence.sheet)
        found.append(Suggestion(tag, chance, reason, new, chance >= likely, chance >= CONFIDENT))
    return found
