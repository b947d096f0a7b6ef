"""Tells which tags and words are spellings of one another.

Porter's stemmer is not used for this: it makes one tag of `animal` and `animation`, and NLTK costs
a web process two seconds and 95 MB to import.
"""

import re
from functools import lru_cache

from folkmark.learning.text import fold

_SEPARATORS = re.compile(r"[-_./\s・]+")
_VERB_ENDING = re.compile(r"(?<=[a-z]{4})(?:(?<=([bdgmnprt]))\1)?(?:ing|(?<!e)ed)$")


def root(word: str) -> str:
    """A folded word without its English inflection: `blogs` and `blogging` give `blog`."""
    if len(word) < 4:
        return word
    if word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    if word.endswith(("ing", "ed")):
        word = _VERB_ENDING.sub("", word)
        if len(word) == 4 and word[-1] == word[-2] and word[-1] in "bgmnpt":
            return word[:-1]
    if len(word) > 4 and word[-1] in "ey":
        return word[:-1] + ("i" if word[-1] == "y" else "")
    return word


@lru_cache(maxsize=32_768)
def spelling(tag: str) -> str:
    """Equal for tags that differ only in separators or inflection, as `web-apps` and `webapp`."""
    return root(_SEPARATORS.sub("", fold(tag))) or tag
