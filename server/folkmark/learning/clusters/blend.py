"""The `blend` clusters: how tags are used together, plus what they mean."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from scipy import sparse

from folkmark.learning.clusters.affinity import find_exemplars
from folkmark.learning.clusters.grouping import Members
from folkmark.learning.clusters.usage import TagUsage
from folkmark.learning.taxonomy import resnik_matrix

CORE_TAGS = 1500


def cluster_by_blend(tags: Collection[str], usage: TagUsage, damping: float) -> Members:
    ranked = sorted(tags, key=lambda tag: (-usage.standing(tag), -usage.count(tag), tag))
    postings = dict(usage.postings())
    ids = [np.array(postings[tag][::2]) for tag in ranked]
    columns = np.unique(np.concatenate(ids), return_inverse=True)[1]
    used = sparse.csr_array((np.ones(len(columns)), columns, np.cumsum([0, *map(len, ids)])))
    profiles = (used @ used.T).sqrt()
    profiles = sparse.diags_array(1 / np.sqrt(profiles.power(2).sum(axis=1))) @ profiles
    core = profiles[:CORE_TAGS]
    similarity = 0.85 * (core @ core.T).toarray()
    similarity += 0.15 / 12 * resnik_matrix(ranked[:CORE_TAGS], first_sense=True)
    chosen = find_exemplars(similarity, -0.5, damping)
    exemplars = np.unique(chosen)
    rest = (profiles[CORE_TAGS:] @ profiles[exemplars].T).toarray().argmax(axis=1)
    members = defaultdict(list)
    for tag, place in zip(ranked, [*chosen, *exemplars[rest]], strict=True):
        members[ranked[place]].append(tag)
    return members
