"""Measures of a ranked list that several protocols share."""

from collections.abc import Sequence

import numpy as np


def ndcg(listed: Sequence[str], wanted: set[str], length: int) -> float:
    """The discounted gain of a list of at most `length`, over that of the best possible."""
    discounts = 1 / np.log2(np.arange(length) + 2)
    gain = discounts[: len(listed)] @ [key in wanted for key in listed]
    return float(gain / discounts[: len(wanted)].sum())
