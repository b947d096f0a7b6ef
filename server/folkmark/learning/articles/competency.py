"""Pitsilis and Wang's model of annotation competency (section 3.3)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from folkmark.learning.arrays import Floats, Integers
from folkmark.learning.articles.index import ArticleIndex
from folkmark.learning.articles.memberships import Memberships
from folkmark.learning.articles.postings import best, ratio, sums
from folkmark.learning.articles.request import Evidence, Request, Saver, SimilarReader, TagClusters

MAIN_READERS = 3


@dataclass(frozen=True, slots=True)
class Crowd:
    """The readers of one index as the asker sees them. Arrays are by reader slot."""

    index: ArticleIndex
    memberships: Memberships
    others: Integers
    """1, but 0 for the asker."""
    similarity: Floats
    diversity: Integers
    common: dict[int, int]
    """The cluster id of each column that the asker belongs to."""

    def effort(self, rows: Integers) -> Floats:
        """Definition 3: the tags of a save over the distinct tags of its reader."""
        vocabulary = self.memberships.vocabulary[self.index.reader[rows]]
        return ratio(self.index.tag_count[rows], vocabulary)

    def votes(self, rows: Integers | slice, d: float) -> Floats:
        """Equation 6 times the diversity: each save's term in the sum of equation 7."""
        readers = self.index.reader[rows].astype(np.intp)
        voice = self.diversity * self.others
        votes: Floats = ratio((1 - d) * voice, self.memberships.vocabulary)[readers]
        votes *= self.index.tag_count[rows]
        votes += (d * self.similarity * voice)[readers]
        return votes

    def common_clusters(self, reader: int) -> tuple[int, ...]:
        columns = self.common.keys() & self.memberships.columns_of(reader)
        return tuple(sorted(map(self.common.__getitem__, columns)))


class Competency:
    """The model for one request. Followed feeds count as readers."""

    def __init__(
        self, request: Request, personal: ArticleIndex, community: ArticleIndex, tags: TagClusters
    ) -> None:
        self.d = request.d
        own = Memberships.of(personal, tags, own=True)
        held = set(own.matrix.indices.tolist())
        self.clusters = [cluster for cluster, column in own.columns.items() if column in held]
        """The asker's."""
        tables = [(community, Memberships.of(community, tags))]
        if request.feeds:
            tables.append((request.feeds, Memberships.of(request.feeds, tags, own=True)))
        sizes = np.concatenate([table.sizes[table.vocabulary > 0] for _, table in tables])
        median = float(np.median(sizes)) if len(sizes) else 0.0
        self.crowds = [self._crowd(index, table, request.reader, median) for index, table in tables]
        """The community, then any feeds."""

    def _crowd(self, index: ArticleIndex, table: Memberships, asker: int, median: float) -> Crowd:
        columns = table.columns
        common = {columns[cluster]: cluster for cluster in self.clusters if cluster in columns}
        membership = np.zeros(len(columns), np.float32)
        membership[list(common)] = 1
        overlap = (table.matrix @ membership).astype(np.float64)
        others = (index.reader_id[: len(index.readers)] != asker).astype(np.intp)
        # Equation 5, the Jaccard index.
        similarity = ratio(overlap, len(self.clusters) + table.sizes - overlap) * others
        # Definition 2, by its prose: the half with the most clusters, and all who tie with them.
        diversity = ((table.sizes >= median) & (table.vocabulary > 0)).astype(np.intp)
        return Crowd(index, table, others, similarity, diversity, common)

    def scores(self) -> list[Floats]:
        """Equation 7 for each page slot of each crowd.

        A feed's page that the community has too stands with the community alone.
        """
        totals = []
        for crowd in self.crowds:
            index = crowd.index
            rows = slice(len(index) + len(index.free_rows))
            by_save = crowd.votes(rows, self.d)
            by_save[index.free_rows] = 0
            votes = sums(index.page[rows], by_save, len(index.pages))
            totals.append((votes, index.pages.sizes[: len(votes)].astype(np.float64)))
        for crowd, feed_totals in zip(self.crowds[1:], totals[1:], strict=True):
            shared = self.crowds[0].index.pages.find(crowd.index.pages.names)
            both = np.flatnonzero((shared >= 0) & (feed_totals[1] > 0))
            for community_total, feed_total in zip(totals[0], feed_totals, strict=True):
                community_total[shared[both]] += feed_total[both]
                feed_total[both] = 0
        return [ratio(votes, savers) for votes, savers in totals]

    def evidence(self, keys: Sequence[str]) -> list[Evidence]:
        """The account of each of these pages, none of which the asker has saved."""
        totals, savers = np.zeros(len(keys)), np.zeros(len(keys))
        main: list[list[tuple[float, Saver]]] = [[] for _ in keys]
        for crowd in self.crowds:
            index = crowd.index
            pages = index.pages.find(keys)
            known = np.flatnonzero(pages >= 0)
            rows, places = index.pages.gather(pages[known])
            places, readers, votes = known[places], index.reader[rows], crowd.votes(rows, self.d)
            totals += sums(places, votes, len(keys))
            savers += sums(places, None, len(keys))
            order = np.lexsort(
                (index.reader_id[readers], -crowd.similarity[readers], -votes, places)
            )
            top = order[np.arange(len(rows)) - np.searchsorted(places, places) < MAIN_READERS]
            columns = (places[top], readers[top], votes[top], crowd.effort(rows[top]))
            common = {
                reader: crowd.common_clusters(reader) for reader in set(readers[top].tolist())
            }
            for place, reader, vote, effort in zip(*(c.tolist() for c in columns), strict=True):
                saver = Saver(
                    index.readers.names[reader],
                    crowd.similarity.item(reader),
                    common[reader],
                    crowd.diversity.item(reader),
                    effort,
                )
                main[place].append((vote, saver))
        return [
            Evidence(
                score,
                int(count),
                tuple(saver for _, saver in sorted(voted, key=lambda v: -v[0])[:MAIN_READERS]),
            )
            for score, count, voted in zip(
                ratio(totals, savers).tolist(), savers, main, strict=True
            )
        ]

    def similar_readers(self, limit: int) -> list[SimilarReader]:
        """Those with the highest S above zero."""
        found = [
            SimilarReader(
                crowd.index.readers.names[reader],
                crowd.similarity.item(reader),
                crowd.common_clusters(reader),
            )
            for crowd in self.crowds
            for reader in best(crowd.similarity, crowd.index.reader_id, limit).tolist()
        ]
        return sorted(found, key=lambda similar: -similar.similarity)[:limit]
