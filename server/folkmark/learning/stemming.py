"""Porter stems, which tell when two words or tags are forms of one."""

from collections.abc import Callable
from functools import cache, lru_cache


@cache
def _porter() -> Callable[[str], str]:
    # NLTK takes seconds to import, which only those who stem should pay.
    from nltk.stem.porter import PorterStemmer

    stemmer: Callable[[str], str] = PorterStemmer().stem
    return stemmer


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The Porter stem of a case-folded word. `c`, `c++` and `c#` stay apart."""
    return _porter()(word)
