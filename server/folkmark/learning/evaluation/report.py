"""Result tables with bootstrap intervals, as text and as JSON."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A measured value and its 95% interval."""

    value: float
    low: float
    high: float


Cell = Estimate | float | int | str


def bootstrap(
    samples: ArrayLike, statistic: Callable[[NDArray[np.float64]], float] | None = None
) -> Estimate:
    """A statistic (by default the mean) of samples, one a row, with a percentile interval."""
    rows = np.asarray(samples, dtype=np.float64)
    if not len(rows):
        raise ValueError("There are no samples to estimate from.")
    measure = statistic or np.mean
    generator = np.random.default_rng(0)
    draws = [measure(rows[generator.integers(len(rows), size=len(rows))]) for _ in range(RESAMPLES)]
    low, high = np.percentile(np.array(draws), [2.5, 97.5])
    return Estimate(float(measure(rows)), float(low), float(high))


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates, whose errors add in quadrature."""
    value = float(np.mean([each.value for each in estimates]))
    below = float(np.linalg.norm([each.value - each.low for each in estimates]))
    above = float(np.linalg.norm([each.high - each.value for each in estimates]))
    return Estimate(value, value - below / len(estimates), value + above / len(estimates))


@dataclass(slots=True)
class Table:
    """Cells by row and column, both in the order of their first use."""

    title: str
    corner: str = "Method"
    """What the rows are."""
    note: str = ""
    rows: dict[str, dict[str, Cell]] = field(default_factory=dict)

    def set(self, row: str, column: str, cell: Cell) -> None:
        self.rows.setdefault(row, {})[column] = cell

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for cells in self.rows.values() for column in cells))

    def add_mean(self) -> None:
        """Add a column of means to the rows that have an estimate in each of several columns."""
        width = len(self.columns)
        for cells in self.rows.values():
            estimates = [cell for cell in cells.values() if isinstance(cell, Estimate)]
            if len(estimates) == width > 1:
                cells["Mean"] = mean_of(estimates)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def as_text(self) -> str:
        """Markdown, aligned so that it also reads well in a terminal."""
        columns = self.columns
        grid = [[self.corner, *columns]] + [
            [row, *(_show(cells.get(column, "")) for column in columns)]
            for row, cells in self.rows.items()
        ]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        grid.insert(1, ["-" * width for width in widths])
        lines = ["| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in grid]
        return "\n\n".join(filter(None, [self.title, "\n".join(lines), self.note]))


def _show(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        return f"{cell.value:.3f} [{cell.low:.3f}, {cell.high:.3f}]"
    if isinstance(cell, float):
        return f"{cell:.3f}"
    return cell if isinstance(cell, str) else f"{cell:,}"
