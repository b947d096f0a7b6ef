import random

import numpy as np
import pytest

from folkmark.learning.taxonomy import MeaningIndex, resnik_matrix, wordnet

WORDS = [
    "tiger",
    "cat",
    "bovine",
    "snake",
    "reptile",
    "feline",
    "car",
    "truck",
    "bread",
    "wine",
    "music",
    "guitar",
    "history",
    "law",
    "python",
    "design",
    "photos",
    "mice",
    "city",
    "london",
    "science",
    "ice-cream",
    "owl",
    "amazon",
    "bank",
    "zzz",
]


def resnik(one, other, **options):
    return resnik_matrix([one, other], **options)[0, 1]


@pytest.mark.parametrize(
    ("one", "other", "printed"),
    [
        ("feline", "reptile", 5.19),
        ("tiger", "snake", 5.19),
        ("tiger", "reptile", 5.19),
        ("tiger", "cat", 10.15),
        ("tiger", "bovine", 5.61),
    ],
)
def test_figure_2_of_the_paper_is_reproduced(one, other, printed):
    assert resnik(one, other) == pytest.approx(printed, abs=0.01)


@pytest.mark.parametrize("first_sense", [False, True])
def test_the_matrix_equals_equation_4_pair_by_pair(first_sense):
    concepts = [wordnet().concepts(word, first_sense) for word in WORDS]
    naive = [
        [max((wordnet().information[c] for c in one & other), default=0) for other in concepts]
        for one in concepts
    ]
    assert resnik_matrix(WORDS, first_sense).tolist() == naive


def test_a_concept_that_was_never_counted_is_passed_over():
    assert resnik("aardvark", "aardvark") == resnik("aardvark", "tiger") < 6


@pytest.mark.parametrize(
    ("tag", "noun"),
    [("cats", "cat"), ("mice", "mouse"), ("libraries", "library"), ("ice-cream", "ice_cream")],
)
def test_plurals_and_hyphens_find_their_noun(tag, noun):
    assert wordnet().senses(tag) == wordnet().senses(noun) != []


@pytest.mark.parametrize("tag", ["webperf", "日本語", "c++", "", "\uffff"])
def test_an_unknown_tag_is_like_nothing(tag):
    assert resnik(tag, "tiger") == 0


def test_first_senses_ignore_a_rare_meaning():
    assert resnik("cat", "tractor", first_sense=True) < 3 < resnik("cat", "tractor")


@pytest.mark.parametrize("seed", range(5))
def test_the_nearest_tag_has_the_highest_similarity(seed):
    tag, *others = random.Random(seed).sample(WORDS[:-1], 12)
    similarities = resnik_matrix([tag, *others])[0, 1:]
    similarity, nearest = MeaningIndex(others).nearest(tag)
    assert similarity == np.max(similarities) == resnik(tag, nearest)
