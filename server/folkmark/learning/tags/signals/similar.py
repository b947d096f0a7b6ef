"""How the reader tagged similar pages."""

import numpy as np

from folkmark.learning.methods import DEFAULT_DELTA
from folkmark.learning.tags import cf_text
from folkmark.learning.tags.neighbours import NEAREST, Matches, Neighbours, find_neighbours
from folkmark.learning.tags.rows import Floats
from folkmark.learning.tags.signals.sheet import Sheet

_RIDGE = 1.0
SIMILAR = 0.1
"""The cosine from which a reason may call a page similar."""


def add_similar(sheet: Sheet, matches: Matches) -> None:
    index = sheet.personal
    neighbours = find_neighbours(index, matches)
    if not neighbours.saves:
        return
    similarities = neighbours.similarities
    places, tags = index.uses_in(neighbours.slots)

    def vote(weights: Floats) -> Floats:
        return sheet.total(tags, (weights / (weights.sum() + 1e-9))[places])

    ranks = np.arange(len(similarities))
    squares = similarities**2 * (ranks < NEAREST)
    sheet.write("votes", vote(squares), nominate=30)
    sheet.write("close votes", vote(similarities**6))
    added = np.array([save.added for save in neighbours.saves])
    ids = np.array([save.id for save in neighbours.saves])
    ages = np.argsort(np.lexsort((-ids, -added)))
    sheet.write("recent votes", vote(similarities**2 * 0.5 ** (ages / 10)), nominate=10)
    sheet.write("nearest", sheet.highest(tags, similarities[places]))
    sheet.write(
        "similar pages", sheet.total(tags[(similarities[places] >= SIMILAR) & (places < NEAREST)])
    )
    sheet.write("ridge", sheet.total(tags, _ridge_weights(neighbours)[places]), nominate=20)
    sheet.write("tag cosine", sheet.total(tags, similarities[places]) / np.sqrt(index.uses + 1))
    sheet.write("text branch", _text_branch(sheet, neighbours))
    sizes = np.array([len(save.tags) for save in neighbours.saves])
    sheet.note(
        best_similarity=similarities[0],
        similarity_mass=squares.sum(),
        similar_size=squares @ sizes / squares.sum(),
    )


def _ridge_weights(neighbours: Neighbours) -> Floats:
    """Each neighbour's weight in a ridge regression for every tag at once, fitted on them alone.

    Unlike a vote, it counts ten near-copies of a page little more than one.
    """
    words, columns = np.unique(neighbours.cells.words, return_inverse=True)
    pages = np.zeros((len(neighbours.saves), len(words)), np.float32)
    pages[neighbours.cells.rows, columns] = neighbours.values
    kernel = pages @ pages.T + _RIDGE * np.eye(len(pages))
    return np.linalg.solve(kernel, neighbours.similarities)


def _text_branch(sheet: Sheet, neighbours: Neighbours) -> dict[str, float]:
    """The weights of `cf-text`'s text branch, among the reader's nearest pages only."""
    index = sheet.personal
    saves = neighbours.saves[:NEAREST]
    counts = sheet.reading.counts()
    asked, numbers = cf_text.page_cells(counts), index.words.find(counts)
    cells = index.corpus.cells([save.slot for save in saves])
    vector = np.zeros(len(index.frequencies), np.float32)
    vector[numbers] = asked.counts / (np.linalg.norm(asked.counts) or 1)
    lengths = np.bincount(cells.rows, cells.counts**2, len(saves)) ** 0.5
    products = np.bincount(cells.rows, cells.counts * vector[cells.words], len(saves))
    values = (
        cf_text.importance(asked, cf_text.discrimination(index.corpus.squares(numbers)), 1)
        * cf_text.importance(
            cells, cf_text.discrimination(index.corpus.squares(cells.words)), len(saves)
        )
        * products
        / np.maximum(lengths, 1)
    )
    return cf_text.tag_weights(saves[place] for place in np.flatnonzero(values > DEFAULT_DELTA))
