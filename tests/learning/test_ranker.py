import numpy as np
import pytest

from folkmark.learning.ranker import Example, Ranker, train_ranker

NAMES = ("telling", "noise", "constant")


def requests(count, seed):
    """Candidates whose chance of being chosen is the square of their first signal."""
    random = np.random.default_rng(seed)
    for _ in range(count):
        signals = np.column_stack([random.random(30), random.normal(size=30), np.ones(30)])
        yield Example(signals, random.random(30) < signals[:, 0] ** 2)


@pytest.fixture(scope="module")
def ranker():
    return train_ranker(NAMES, list(requests(400, seed=1)))


def test_scores_are_the_chances_of_being_chosen(ranker):
    signals = np.concatenate([example.signals for example in requests(20, seed=2)])
    assert np.abs(ranker.score(signals) - signals[:, 0] ** 2).mean() < 0.04


def test_a_signal_that_never_varied_in_training_is_ignored(ranker):
    assert ranker.score(np.array([[0.5, 0, 1]])) == ranker.score(np.array([[0.5, 0, 900]]))


def test_no_candidates_get_no_scores(ranker):
    assert ranker.score(np.zeros((0, 3))).shape == (0,)


def test_a_stored_ranker_scores_the_same_and_knows_its_signals(ranker):
    stored = Ranker.from_bytes(ranker.to_bytes())
    signals = next(requests(1, seed=3)).signals
    assert np.array_equal(stored.score(signals), ranker.score(signals))
    assert stored.reads(NAMES)
    assert not stored.reads(NAMES[::-1])


@pytest.mark.parametrize("length", [0, 3, 200])
def test_a_damaged_ranker_is_refused(ranker, length):
    with pytest.raises(ValueError):
        Ranker.from_bytes(ranker.to_bytes()[:length])


def test_one_seed_gives_one_ranker():
    examples = list(requests(20, seed=4))
    first, second = (train_ranker(NAMES, examples).score(examples[0].signals) for _ in range(2))
    assert np.array_equal(first, second)


def test_training_onward_learns_an_ignored_signal_and_leaves_the_start_alone(ranker):
    before = ranker.to_bytes()
    examples = list(requests(200, seed=5))
    for example in examples:
        example.signals[:, 2] = example.chosen
    tuned = train_ranker(NAMES, examples, start=ranker)
    unchosen, chosen = tuned.score(np.array([[0.5, 0, 0], [0.5, 0, 1]]))
    assert unchosen < 0.1 < 0.9 < chosen
    assert ranker.to_bytes() == before
