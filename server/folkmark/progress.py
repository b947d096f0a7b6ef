"""How long work says how far it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the name of a stage, the steps done and the steps in that stage."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The progress callback of a caller who does not watch."""
