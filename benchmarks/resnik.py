"""Compares the Resnik matrix with NLTK pair by pair, in value and in CPU time.

NLTK_DATA names a folder with NLTK's `wordnet`, `wordnet_ic` and `omw-1.4` corpora. The tags are
the most used ones of the files that WordNet has, as many as Pitsilis and Wang clustered.
"""

import random
import time
from collections import Counter
from pathlib import Path

import click
from nltk.corpus import wordnet as corpus
from nltk.corpus import wordnet_ic
from nltk.corpus.reader.wordnet import information_content

from folkmark.learning.evaluation.datasets import load_datasets
from folkmark.learning.evaluation.report import Table
from folkmark.learning.taxonomy import resnik_matrix, wordnet

TAGS = 3162
SAMPLED_PAIRS = 20_000
UNCOUNTED = 1e300
"""NLTK's information content for a concept with a count of zero."""

Counts = dict[str, dict[int, float]]


def senses(tag: str) -> list:
    return corpus.synsets(tag, "n") or corpus.synsets(tag.replace("-", "_"), "n")


def by_nltk(one: list, other: list, counts: Counts) -> float:
    return max(a.res_similarity(b, counts) for a in one for b in other)


def passing_over_uncounted(one: list, other: list, counts: Counts) -> float:
    common = (concept for a in one for b in other for concept in a.common_hypernyms(b))
    values = (information_content(concept, counts) for concept in common)
    return max(value for value in values if value < UNCOUNTED)


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(files: tuple[Path, ...]) -> None:
    try:
        counts = wordnet_ic.ic("ic-semcor.dat")
        corpus.ensure_loaded()
    except LookupError:
        raise click.ClickException("NLTK_DATA must name a folder with WordNet.") from None
    uses = Counter(tag for each in load_datasets(files) for save in each.saves for tag in save.tags)
    known = {tag: found for tag, _ in uses.most_common() if (found := senses(tag))}
    tags, concepts = list(known)[:TAGS], list(known.values())
    wordnet()

    started = time.process_time()
    matrix = resnik_matrix(tags)
    ours = time.process_time() - started

    generator = random.Random(0)
    pairs = [generator.sample(range(len(tags)), 2) for _ in range(SAMPLED_PAIRS)]
    started = time.process_time()
    values = [by_nltk(concepts[a], concepts[b], counts) for a, b in pairs]
    theirs = (time.process_time() - started) / len(pairs) * len(tags) * (len(tags) - 1) / 2

    difference = 0.0
    for (a, b), value in zip(pairs, values, strict=True):
        if value >= UNCOUNTED:
            value = passing_over_uncounted(concepts[a], concepts[b], counts)
        difference = max(difference, abs(value - matrix[a, b]))

    table = Table(f"The Resnik matrix of {len(tags):,} tags", corner="Measure")
    table.set("Folkmark, seconds", "Value", ours)
    table.set(f"NLTK, seconds, scaled from {len(pairs):,} pairs", "Value", round(theirs))
    table.set("Times as fast", "Value", round(theirs / ours))
    table.set("Largest difference", "Value", f"{difference:.1e}")
    print(table.as_text())
    if difference > 1e-9:
        raise click.ClickException("The values differ from NLTK's.")


if __name__ == "__main__":
    main()
