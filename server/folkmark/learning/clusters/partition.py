"""Keeps every tag that is in use now in one cluster, between recomputes."""

import hashlib
import heapq
from collections import Counter

from folkmark.learning.clusters import nearest
from folkmark.learning.clusters.grouping import Grouping
from folkmark.learning.clusters.journal import Journal
from folkmark.learning.clusters.usage import TagUsage

PROVISIONAL_IDS = 2**48
"""Clusters that no recompute has seen have ids from here to twice this, which JSON can carry."""


class Partition:
    """The clusters of a usage's tags: the community's, or given the community's, a reader's.

    The result depends on the grouping and the usage alone, not on when it was asked for.
    """

    def __init__(
        self, grouping: Grouping, usage: TagUsage, community: "Partition | None" = None
    ) -> None:
        self.grouping = grouping
        self.usage = usage
        self.cluster_of: dict[str, int] = {}
        self.members: dict[int, set[str]] = {}
        self.weights: Counter[int] = Counter()
        """How often each cluster's tags are used."""
        self.newcomers: dict[str, int] = {}
        """The part of `cluster_of` that was placed by nearness, as no grouping has it."""
        self.touches: Journal[tuple[str, int]] = Journal()
        """Each tag whose use or place changed, with the clusters that it was and is in."""
        self._community = community
        self._uses: dict[str, int] = {}
        self._versions: tuple[int, int] | None = None

    def catch_up(self) -> None:
        """Place again the tags that changed, and those whose place depends on them."""
        if self._community:
            self._community.catch_up()
        changed = self._changed_tags()
        waiting = [nearest.seniority(tag, self.usage) for tag in changed]
        heapq.heapify(waiting)
        everything = not self.cluster_of
        while waiting:
            _, tag = heapq.heappop(waiting)
            changed.remove(tag)
            before = self._state(tag)
            self._take_out(tag)
            if tag in self.usage.tags:
                self._put_in(tag)
            after = self._state(tag)
            self.touches.note([(tag, cluster) for cluster in {before[0], after[0]} if cluster])
            if before != after and after[0] and self.newcomers and not everything:
                others = self.usage.companions(tag, latest=None).keys() & self.newcomers.keys()
                for other in others - changed:
                    changed.add(other)
                    heapq.heappush(waiting, nearest.seniority(other, self.usage))

    def _changed_tags(self) -> set[str]:
        touches = self._community.touches if self._community else Journal()
        seen, self._versions = self._versions, (self.usage.changes.version, touches.version)
        if seen:
            used, shared = self.usage.changes.since(seen[0]), touches.since(seen[1])
            if used is not None and shared is not None:
                return used | {tag for tag, _ in shared if tag in self.cluster_of}
        return self.usage.tags | self.cluster_of.keys()

    def _state(self, tag: str) -> tuple[int, int, bool]:
        """All that the place of another tag can depend on."""
        uses = self._uses.get(tag, 0)
        return self.cluster_of.get(tag, 0), uses.bit_length(), tag in self.newcomers

    def _take_out(self, tag: str) -> None:
        if cluster := self.cluster_of.pop(tag, None):
            self.newcomers.pop(tag, None)
            self.weights[cluster] -= self._uses.pop(tag)
            self.members[cluster].remove(tag)
            if not self.members[cluster]:
                del self.members[cluster], self.weights[cluster]

    def _put_in(self, tag: str) -> None:
        cluster = self._settled(tag)
        if cluster is None:
            cluster = self.newcomers[tag] = self._nearest(tag)
        self.cluster_of[tag] = cluster
        self.members.setdefault(cluster, set()).add(tag)
        self._uses[tag] = self.usage.count(tag)
        self.weights[cluster] += self._uses[tag]

    def _settled(self, tag: str) -> int | None:
        shared = self._community.cluster_of.get(tag) if self._community else None
        return shared or self.grouping.cluster_of.get(tag)

    def _nearest(self, tag: str) -> int:
        companions = self.usage.companions(tag) if self.grouping.method == "blend" else Counter()
        if cluster := nearest.by_company(companions, self.usage, self._settled):
            return cluster
        if leader := nearest.leader(tag, companions, self.usage):
            return self.cluster_of[leader]
        if cluster := self._nearest_in_meaning(tag):
            return cluster
        concept = None if companions else nearest.topic_concept(tag)
        # No tag has a space in it.
        return self._provisional_id(tag if concept is None else f"concept {concept}")

    def _nearest_in_meaning(self, tag: str) -> int | None:
        least = nearest.TOPIC_INFORMATION if self.grouping.method == "blend" else 0
        sides = [self, self._community] if self._community else [self]
        found = filter(None, (side.grouping.nearest_in_meaning(tag) for side in sides))
        similarity, cluster = max(found, key=lambda pair: pair[0], default=(0, None))
        return cluster if similarity >= least else None

    def _provisional_id(self, seed: str) -> int:
        digest = hashlib.blake2b(seed.encode(errors="replace"), digest_size=6).digest()
        return (PROVISIONAL_IDS + int.from_bytes(digest)) * (-1 if self._community else 1)
