import pytest

from folkmark.learning.evaluation.clusters import evaluate_clusters, held_out_modularity
from folkmark.learning.evaluation.datasets import Dataset, load_dataset
from tests.support.reference import reference
from tests.support.saves import tagged


def test_modularity_matches_an_example_worked_out_on_paper():
    # Of 8 ordered pairs, 4 lie inside a cluster; 4 start in each, so chance gives a half.
    saves = tagged("a b c") + tagged("c d unmeasured") + tagged("a")
    assert held_out_modularity({"a": 1, "b": 1, "c": 2, "d": 2}, saves).value == pytest.approx(0)
    # Now 6 lie inside, and 7 start in the first cluster: 6/8 - (49 + 1)/64.
    found = held_out_modularity({"a": 1, "b": 1, "c": 1, "d": 2}, saves)
    assert found.value == pytest.approx(-1 / 32)


def test_held_out_saves_teach_nothing():
    rounds = [("a1 b1", *["a1 a2", "b1 b2"] * 2) for _ in range(3)]
    saves = [save for each in rounds for tags in each for save in tagged(tags)]
    modularity, counts, _ = evaluate_clusters([Dataset("sample", saves)], ["blend"])
    assert modularity.rows["blend"]["sample"].value == -0.5
    assert counts.rows == {"blend": {"sample": 2}}


def test_the_blend_finds_many_topics_that_hold_in_a_real_library():
    library = load_dataset(reference("personal/simonw.jsonl"))
    modularity, counts, _ = evaluate_clusters([library], ["blend"])
    assert modularity.rows["blend"]["simonw"].value > 0.2
    assert counts.rows["blend"]["simonw"] >= 50
