"""Numbers the pages that one request reaches, so that its sums need not span all pages."""

import numpy as np

from folkmark.learning.articles.index import ArticleIndex
from folkmark.learning.articles.postings import Ints, Reals, sums


class Pool:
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
