"""The small neural network that turns a candidate's signals into its chance of being chosen."""

import io
import warnings
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Floats = NDArray[np.float32]

HIDDEN_UNITS = (48, 16)
# Another library can give a signal far outside the range that the ranker was trained on.
_FURTHEST_DEVIATION = 12.0


@dataclass(frozen=True, slots=True)
class Example:
    """One request whose right answers are known."""

    signals: NDArray[np.floating]
    """Shape (candidates, signals)."""
    chosen: NDArray[np.bool_]
    """Shape (candidates,)."""
    weight: float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Ranker:
    """A trained network. It holds numbers and the names of its signals, nothing else."""

    names: tuple[str, ...]
    centre: Floats
    spread: Floats
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def reads(self, names: Sequence[str]) -> bool:
        """Whether it was trained on these signals; a stored ranker may predate them."""
        return self.names == tuple(names)

    def score(self, signals: NDArray[np.floating]) -> NDArray[np.float64]:
        """Each candidate's probability, from signals of shape (candidates, signals)."""
        layer = _standardise(_compress(signals), self.centre, self.spread)
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            layer = np.maximum(layer @ weights + biases, 0)
        logits = layer @ self.weights[-1] + self.biases[-1]
        probabilities: NDArray[np.float64] = expit(logits[:, 0].astype(np.float64))
        return probabilities

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        layers = (array for pair in zip(self.weights, self.biases, strict=True) for array in pair)
        np.savez(buffer, np.array(self.names), self.centre, self.spread, *layers)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Ranker":
        """The reverse of `to_bytes`. Raises ValueError for anything else."""
        try:
            with np.load(io.BytesIO(stored), allow_pickle=False) as archive:
                names, centre, spread, *layers = archive.values()
        except (EOFError, TypeError, zipfile.BadZipFile) as error:
            raise ValueError("This is not a stored ranker.") from error
        return cls(tuple(names.tolist()), centre, spread, tuple(layers[::2]), tuple(layers[1::2]))


@cache
def shipped_ranker(filename: str) -> Ranker:
    """A ranker from the package's data folder."""
    return Ranker.from_bytes((files("folkmark.learning") / "data" / filename).read_bytes())


def train_ranker(
    names: Sequence[str], examples: Sequence[Example], *, epochs: int = 12, seed: int = 0
) -> Ranker:
    """Fit a ranker. The work is proportional to epochs times candidates."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    signals = np.concatenate([_compress(example.signals) for example in examples])
    chosen = np.concatenate([example.chosen for example in examples])
    weight = np.concatenate([np.full(len(e.chosen), e.weight, np.float32) for e in examples])
    centre, spread = signals.mean(axis=0), signals.std(axis=0)
    spread[spread < 1e-4] = np.inf  # Nothing can be learned of a signal that never varies.
    network = MLPClassifier(
        HIDDEN_UNITS,
        batch_size=min(512, len(chosen)),
        learning_rate_init=0.002,
        max_iter=epochs,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(_standardise(signals, centre, spread), chosen, sample_weight=weight)
    return Ranker(tuple(names), centre, spread, tuple(network.coefs_), tuple(network.intercepts_))


def _compress(signals: NDArray[np.floating]) -> Floats:
    """Signed square roots, which tame the long tails of counts."""
    single = np.asarray(signals, np.float32)
    return np.copysign(np.sqrt(np.abs(single)), single)


def _standardise(signals: Floats, centre: Floats, spread: Floats) -> Floats:
    return np.clip((signals - centre) / spread, -_FURTHEST_DEVIATION, _FURTHEST_DEVIATION)
