"""The clusters as one reader may see them now."""

import heapq
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from folkmark.learning.clusters.grouping import Grouping
from folkmark.learning.clusters.partition import Partition
from folkmark.learning.clusters.usage import TagUsage
from folkmark.learning.spelling import spelling

NAME_TAGS = 3
PROFILE_TAGS = 3


class TagUse(NamedTuple):
    tag: str
    shared: int
    """Its uses on everybody's shared saves."""
    own: int
    """Its uses on the reader's saves, shared or not."""
    standing: int
    """What it is ordered by: its use, with a limit to what one reader can add."""


@dataclass(frozen=True, slots=True)
class Cluster:
    id: int
    name: tuple[str, ...]
    """Its most used tags, no two of them spellings of one."""
    tags: tuple[TagUse, ...]
    """The most used first."""
    private: bool
    """Whether no other reader sees it."""
    weight: int
    """How often the reader has used its tags."""

    @property
    def member(self) -> bool:
        return self.weight > 0


class CommunityClusters:
    """A stored grouping over the live shared saves. Keep it for as long as both are in use."""

    def __init__(self, grouping: Grouping, usage: TagUsage) -> None:
        self._partition = Partition(grouping, usage)
        self._described: dict[int, Cluster] = {}

    def current(self) -> Partition:
        for cluster in self._partition.catch_up():
            self._described.pop(cluster, None)
        return self._partition

    def describe(self, cluster: int) -> Cluster | None:
        """A cluster as a reader without saves saw it at the last call of `current`."""
        described = self._described.get(cluster)
        if described is None and (tags := self._partition.members.get(cluster)):
            usage = self._partition.usage
            uses = (TagUse(tag, usage.count(tag), 0, usage.standing(tag)) for tag in tags)
            described = self._described[cluster] = _cluster(cluster, uses, private=False, weight=0)
        return described


class ReaderClusters:
    """The community's clusters with one reader's tags added. Keep it as long as its parts."""

    def __init__(self, community: CommunityClusters, grouping: Grouping, usage: TagUsage) -> None:
        self._community = community
        self._partition = Partition(grouping, usage, community.current())
        # Each with the community's description from which it was made.
        self._described: dict[int, tuple[Cluster | None, Cluster]] = {}

    def mappings(self) -> tuple[Mapping[str, int], Mapping[str, int], Mapping[str, int]]:
        """Cluster ids by tag: as stored, of shared tags seen since, and of the reader's tags.

        The first is the same object for as long as the community's grouping is.
        """
        community = self._community.current()
        return community.grouping.cluster_of, community.newcomers, self._current().cluster_of

    @property
    def membership_count(self) -> int:
        return len(self._current().weights)

    def get(self, cluster: int) -> Cluster | None:
        self._current()
        return self._describe(cluster)

    def memberships(self, limit: int | None = None) -> list[Cluster]:
        """The reader's clusters, the heaviest first."""
        weights = self._current().weights
        return self._describe_all(_heaviest(weights, limit))

    def visible(self, limit: int | None = None) -> list[Cluster]:
        """Every cluster that the reader may see: their own, then the community's by use."""
        own = self.memberships(limit)
        others = _heaviest(self._community.current().weights, limit)
        weights = self._partition.weights
        rest = (cluster for cluster in others if cluster not in weights)
        return own + self._describe_all(islice(rest, None if limit is None else limit - len(own)))

    def relatedness(self, clusters: Sequence[Cluster]) -> list[list[float]]:
        """For each pair, from 0 to 1: the cosine between the company that their main tags keep.

        That company is counted by cluster, on the reader's latest saves of each tag.
        """
        own = self._current()
        columns = {cluster.id: place for place, cluster in enumerate(clusters)}
        cells = []
        for row, cluster in enumerate(clusters):
            tags = own.members.get(cluster.id, ())
            for tag in heapq.nsmallest(PROFILE_TAGS, tags, lambda t: (-own.usage.count(t), t)):
                for other, times in own.usage.companions(tag).items():
                    cells.append(
                        (row, columns.setdefault(own.cluster_of[other], len(columns)), times)
                    )
        profiles = np.eye(len(clusters), len(columns))
        if cells:
            rows, places, counts = zip(*cells, strict=True)
            np.add.at(profiles, (rows, places), counts)
        # The square roots of shares have unit length.
        profiles = np.sqrt(profiles / profiles.sum(axis=1, keepdims=True))
        related: list[list[float]] = (profiles @ profiles.T).round(6).tolist()
        return related

    def _current(self) -> Partition:
        self._community.current()
        for cluster in self._partition.catch_up():
            self._described.pop(cluster, None)
        return self._partition

    def _describe_all(self, clusters: Iterable[int]) -> list[Cluster]:
        return list(filter(None, map(self._describe, clusters)))

    def _describe(self, cluster: int) -> Cluster | None:
        shared = self._community.describe(cluster)
        own_tags = self._partition.members.get(cluster)
        if not own_tags:
            return shared
        known = self._described.get(cluster)
        if known and known[0] is shared:
            return known[1]
        uses = {use.tag: use for use in shared.tags} if shared else {}
        for tag in own_tags:
            own = self._partition.usage.count(tag)
            _, times, _, standing = uses.get(tag, (tag, 0, 0, 0))
            uses[tag] = TagUse(tag, times, own, max(standing, own.bit_length()))
        described = _cluster(cluster, uses.values(), not shared, self._partition.weights[cluster])
        self._described[cluster] = shared, described
        return described


def _heaviest(weights: Mapping[int, int], limit: int | None) -> list[int]:
    ids = np.fromiter(weights, np.int64, len(weights))
    uses = np.fromiter(weights.values(), np.int64, len(weights))
    if limit and limit < len(ids):
        enough = uses >= np.partition(uses, -limit)[-limit]
        ids, uses = ids[enough], uses[enough]
    heaviest: list[int] = ids[np.lexsort((ids, abs(ids), -uses))[:limit]].tolist()
    return heaviest


def _cluster(cluster: int, uses: Iterable[TagUse], private: bool, weight: int) -> Cluster:
    tags = tuple(sorted(uses, key=lambda use: (-use.standing, -max(use.shared, use.own), use.tag)))
    name: dict[str, str] = {}
    for use in tags:
        name.setdefault(spelling(use.tag), use.tag)
        if len(name) == NAME_TAGS:
            break
    return Cluster(cluster, tuple(name.values()), tags, private, weight)
