"""Builds the shipped table of WordNet 3.0 nouns with their SemCor information content.

Usage: NLTK_DATA=FOLDER python scripts/build_taxonomy.py

FOLDER holds NLTK's `wordnet`, `wordnet_ic` and `omw-1.4` corpora, and is not group-writable.
"""

import math
from collections.abc import Iterable
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
from nltk.corpus import wordnet, wordnet_ic
from numpy.typing import NDArray

DATA = Path(__file__).parents[1] / "server" / "folkmark" / "learning" / "data"


def lines(texts: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(texts).encode(), dtype=np.uint8)


def starts(rows: list[list[int]]) -> NDArray[np.int32]:
    return np.array([0, *accumulate(map(len, rows))], dtype=np.int32)


def main() -> None:
    if wordnet.get_version() != "3.0":
        raise SystemExit("The SemCor counts are those of WordNet 3.0.")
    counts = wordnet_ic.ic("ic-semcor.dat")["n"]
    concepts = list(wordnet.all_synsets("n"))
    number = {concept: place for place, concept in enumerate(concepts)}
    parents = [
        sorted(number[parent] for parent in concept.hypernyms() + concept.instance_hypernyms())
        for concept in concepts
    ]
    # NLTK keeps the count of the whole corpus under 0. A concept never seen says nothing.
    information = [
        math.log(counts[0] / count) if (count := counts[concept.offset()]) else 0.0
        for concept in concepts
    ]
    nouns = sorted(wordnet.all_lemma_names("n"))
    senses = [
        list(dict.fromkeys(number[lemma.synset()] for lemma in wordnet.lemmas(noun, "n")))
        for noun in nouns
    ]
    with wordnet.open("noun.exc") as irregular, wordnet.open("LICENSE") as licence:
        np.savez_compressed(
            DATA / "wordnet.npz",
            nouns=lines(nouns),
            senses=np.fromiter(chain(*senses), dtype=np.int32),
            sense_starts=starts(senses),
            parents=np.fromiter(chain(*parents), dtype=np.int32),
            parent_starts=starts(parents),
            information=np.array(information),
            irregular=lines(irregular.read().splitlines()),
        )
        (DATA / "WORDNET-LICENSE.txt").write_text(licence.read(), encoding="utf-8")


if __name__ == "__main__":
    main()
