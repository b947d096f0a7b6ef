"""Measures the tag methods on one user's own library."""

from typing import Any

from folkmark.discovery.loading import Detail, load_saves
from folkmark.learning.evaluation.tags import evaluate_library as replay
from folkmark.library.users import User
from folkmark.progress import Progress


def evaluate_library(user: User, progress: Progress) -> dict[str, Any]:
    """The result's "tables" are the evaluation's tables in their JSON form."""
    saves = list(load_saves(user.id, Detail.TEXT))
    return {"tables": [table.as_json() for table in replay(saves, progress)]}
