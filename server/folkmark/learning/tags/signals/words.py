"""Which tags the reader has put on pages with these words, and on pages of this site."""

from collections.abc import Mapping

import numpy as np

from folkmark.learning.tags.neighbours import Matches, rarity
from folkmark.learning.tags.reading import SITE, term_of
from folkmark.learning.tags.signals.sheet import Sheet


def add_words(sheet: Sheet, matches: Matches, named: Mapping[str, tuple[str, ...]]) -> None:
    """`named` gives the terms by which the page names each tag."""
    if not matches.terms:
        return
    index, sizes = sheet.personal, matches.sizes
    term_at = np.repeat(np.arange(len(sizes)), sizes)
    ages = sizes.cumsum()[term_at] - 1 - np.arange(len(term_at))
    places, used = index.uses_in(matches.holders)
    pairs, pair_at, together = np.unique(
        term_at[places] * len(index.uses) + used, return_inverse=True, return_counts=True
    )
    terms, tags = np.divmod(pairs, len(index.uses))
    chance = together / (sizes[terms] + 1)
    freshness = 0.5 ** (ages / 6)
    lately = np.bincount(pair_at, freshness[places]) / (np.bincount(term_at, freshness) + 1)[terms]
    weights = matches.weights[terms]

    title = set(map(term_of, sheet.reading.title))
    in_title = np.array([term in title for term in matches.terms])[terms]
    of_site = np.array([term.startswith(SITE) for term in matches.terms])[terms]
    base = index.uses[tags] / len(index)
    sheet.write("word", sheet.highest(tags, chance * ~of_site))
    sheet.write("sure word", sheet.highest(tags, (together - 1) / (sizes[terms] + 2)))
    sheet.write("title word", sheet.highest(tags, chance * in_title))
    sheet.write("title words", sheet.total(tags, chance * weights * in_title))
    sheet.write("any word", 1 - np.exp(sheet.total(tags, np.log1p(-chance))))
    sheet.write("words", sheet.total(tags, chance * weights), nominate=25)
    sheet.write("word lately", sheet.highest(tags, lately))
    sheet.write("words lately", sheet.total(tags, lately * weights), nominate=15)
    sheet.write("word lift", sheet.total(tags, weights * np.log1p(chance / (base + 0.01))))
    sheet.write("typical words", sheet.total(tags, together / (index.uses[tags] + 2) * weights))
    sheet.write("word count", sheet.total(tags) / len(sizes))
    sheet.write("site", sheet.highest(tags, chance * of_site), nominate=6)
    sheet.write("site lately", sheet.highest(tags, lately * of_site), nominate=6)

    # A sentence of reason can quote the pair behind `word`.
    places_of = {term: place for place, term in enumerate(matches.terms)}
    anchors = np.full(len(index.uses), -1)
    for tag, parts in named.items():
        held = [places_of[part] for part in parts if part in places_of]
        if held and tag in sheet.known:
            anchors[index.tags[tag]] = min(held, key=sizes.__getitem__)
    own_name = anchors[tags] == terms
    sheet.write("name taken", sheet.total(tags[own_name], chance[own_name]))
    sheet.write("name taken lately", sheet.total(tags[own_name], lately[own_name]))

    # Regress on all the words at once, so that words that come together share their credit.
    slots, page_at = np.unique(matches.holders, return_inverse=True)
    pages = np.zeros((len(slots), len(sizes)), np.float32)
    idf = rarity(index, matches.numbers)
    pages[page_at, term_at] = idf[term_at] / idf.mean() / np.sqrt(index.sizes[matches.holders] + 2)
    solved = np.linalg.solve(pages.T @ pages + 0.3 * np.eye(len(sizes)), matches.weights)
    places, used = index.uses_in(slots)
    sheet.write("word ridge", sheet.total(used, (pages @ solved.astype(np.float32))[places]))
    sheet.note(
        site_pages=np.log1p(sizes[0]) if matches.terms[0].startswith(SITE) else 0,
        known_words=float(matches.weights @ matches.weights),
    )
