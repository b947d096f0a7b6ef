"""Gathers the candidates for a page and the signals of each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from folkmark.learning.spelling import spelling
from folkmark.learning.tags.baselines import commonest_tags
from folkmark.learning.tags.index import TagIndex
from folkmark.learning.tags.neighbours import match_terms
from folkmark.learning.tags.query import Query
from folkmark.learning.tags.signals import crowd, names
from folkmark.learning.tags.signals.company import add_company
from folkmark.learning.tags.signals.habit import add_habit
from folkmark.learning.tags.signals.sheet import Sheet
from folkmark.learning.tags.signals.similar import add_similar
from folkmark.learning.tags.signals.words import add_words

SIGNALS = (
    "saves", "uses", "share", "fast", "medium", "slow", "last use", "named share", "same sitting",
    "tags_per_save", "last_size", "coining", "naming", "repeating", "streak", "hyphens",
    "votes", "close votes", "recent votes", "nearest", "similar pages", "ridge", "tag cosine", "text branch",
    "best_similarity", "similarity_mass", "similar_size",
    "word", "sure word", "title word", "title words", "any word", "words", "word lately", "words lately", "word lift",
    "typical words", "word count", "site", "site lately", "name taken", "name taken lately", "word ridge",
    "site_pages", "known_words",
    *names.NAME_SIGNALS, "terms", "title_length",
    "with chosen", "with crowd", "with named", "with likely", "with last", "chosen",
    "crowd share", "crowd weight", "crowd focus", "crowd lately", "alike share", "familiar share", "agreeing share",
    "saver rarity", "savers", "best_likeness", "best_agreement", "crowd_known",
    "tagged alike", "nearest alike", "saved alike", "offered", "offer taken", "following", "chances", "related",
    "others' votes", "others' nearest", "others_known", "users", "user share",
    "votes/best", "ridge/best", "words/best", "word ridge/best", "slow/best", "crowd share/best", "text branch/best",
)  # fmt: skip


class Evidence(NamedTuple):
    tags: list[str]
    """The candidates, in order of their keys."""
    table: NDArray[np.float32]
    """Shape (tags, SIGNALS)."""
    sheet: Sheet


def gather(query: Query, personal: TagIndex, community: TagIndex) -> Evidence:
    sheet = Sheet(query, personal, community)
    matches = match_terms(personal, sheet.terms)
    mentions = names.find_mentions(sheet)
    named = names.nominate_named(sheet, mentions)
    add_habit(sheet)
    add_similar(sheet, matches)
    add_words(sheet, matches, named)
    shares = crowd.add_crowd(sheet)
    crowd.add_others_similar(sheet)
    chosen = list(map(sheet.own_spelling, query.chosen))
    sheet.note(chosen=min(len(chosen), 5))
    add_company(sheet, "with chosen", dict.fromkeys(chosen, 1 / max(len(chosen), 1)), nominate=15)
    add_company(sheet, "with crowd", shares, nominate=10)
    from folkmark.learning.tags.rows import best_names

    for name, source in (
        ("with named", "name taken"),
        ("with likely", "ridge"),
        ("with last", "fast"),
    ):
        signal = sheet.signals.get(source)
        if isinstance(signal, np.ndarray):
            seeds = {
                t: signal[personal.tags[t]] for t in best_names(signal, personal.tags.names, 6)
            }
            add_company(sheet, name, seeds, nominate=6)
    if len(sheet.candidates) < 3 * (query.limit + len(chosen)):
        sheet.candidates.update(map(sheet.own_spelling, commonest_tags(query, personal, community)))
    taken = set(map(spelling, chosen))
    tags = sorted(tag for tag in sheet.candidates if spelling(tag) not in taken)
    names.describe_names(sheet, mentions, tags)
    crowd.describe_popularity(sheet, tags)
    return Evidence(tags, sheet.table(tags, SIGNALS), sheet)
