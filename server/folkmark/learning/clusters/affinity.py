"""Affinity Propagation that always gives an answer."""

import logging
import warnings

import numpy as np
from numpy.typing import NDArray

ITERATIONS = 400
STEADY_ITERATIONS = 25

logger = logging.getLogger(__name__)


def find_exemplars(
    similarity: NDArray[np.float64], preference: float | NDArray[np.float64], damping: float
) -> NDArray[np.intp]:
    """Each point's exemplar (Frey and Dueck, 2007), for a square matrix of similarities.

    A run that does not converge is repeated with more damping. If that fails too, its last
    exemplars are used, and without any each point stands alone.
    """
    # scikit-learn takes seconds to import, which serving should not pay.
    from sklearn.cluster import affinity_propagation

    size = len(similarity)
    if size < 2:
        return np.arange(size)
    # Ties make the messages oscillate, and the noise that scikit-learn adds is too small to help.
    jittered = similarity + np.random.default_rng(0).uniform(0, 1e-4, similarity.shape)
    for attempt in (damping, (1 + damping) / 2):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="sklearn")
            exemplars, labels, iterations = affinity_propagation(
                jittered,
                preference=preference,
                damping=attempt,
                max_iter=ITERATIONS,
                convergence_iter=STEADY_ITERATIONS,
                random_state=0,
                return_n_iter=True,
            )
        if iterations < ITERATIONS:
            break
        logger.warning("Affinity Propagation did not converge with damping %.3f.", attempt)
    return np.asarray(exemplars, dtype=np.intp)[labels] if len(exemplars) else np.arange(size)
