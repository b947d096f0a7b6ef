"""Tells which tags and words are spellings of one another.

Porter's stemmer is not used for this: it makes one tag of `animal` and `animation`, and NLTK costs
a web process two seconds and 95 MB to import.
"""

import re
from functools import lru_cache

from folkmark.learning.text import fold

# A leading dot stays: `.net` is not `net`.
_SEPARATORS = re.compile(r"[-_/\s・]+|(?<=.)\.")
_VERB = re.compile(r"([a-z]*[aeiouy][a-z]*[a-df-z])(?:ing|ed)")
_SHORT_SYLLABLE = re.compile(r"[^aeiouy]+[aeiouy][^aeiouwxy]")


def root(word: str) -> str:
    """A folded word without its English inflection: `blogs` and `blogging` give `blog`."""
    if len(word) < 4 or word[-1] not in "sgdey" or word == "news":
        return word
    if word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    if word.endswith(("ing", "ed")) and (verb := _VERB.fullmatch(word)):
        base = verb[1]
        if base[-1] == base[-2] and base[-1] in "bgmnpt":
            return base[:-1]
        word = base + "e" if _SHORT_SYLLABLE.fullmatch(base) else base
    if word[-1] == "y" and len(word) > 3:
        return word[:-1] + "i"
    # The e of `plane` tells it from `plan`; that of `cache` is lost in `caching`.
    if word[-1] == "e" and len(word) > 3 and not _SHORT_SYLLABLE.fullmatch(word[:-1]):
        return word[:-1]
    return word


@lru_cache(maxsize=32_768)
def spelling(tag: str) -> str:
    """Equal for tags that differ only in separators or inflection, as `web-apps` and `webapp`."""
    return root(_SEPARATORS.sub("", fold(tag))) or tag
