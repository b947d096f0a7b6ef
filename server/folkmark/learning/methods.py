"""The names by which methods are chosen. Importing this loads none of them."""

from typing import Literal

TagMethod = Literal["blend", "cf-text", "neighbours", "most-used"]
ArticleMethod = Literal[
    "blend", "competency", "vector-space", "peng-tag", "peng-topic", "popular", "random"
]
ClusterMethod = Literal["blend", "resnik"]

DEFAULT_EPSILON = 0
DEFAULT_DELTA = 0.1
DEFAULT_D = 0.9
DEFAULT_DAMPING = 0.9
