"""Splits text in any script into the words that the methods count."""

import re
import unicodedata
from collections import Counter

import regex

LONGEST_WORD = 40

# English, then the commonest function words of German, French, Spanish, Portuguese, Italian,
# Dutch, Polish and Russian that are not also English words or usual tags.
_STOP_WORDS = """
    a about above after again against all almost also although always am among an and another any
    anyone anything are aren around as at be because been before being below between both but by
    can cannot could couldn d did didn do does doesn doing don done down during each either else
    even ever every everyone everything few for from further get gets got had has hasn have haven
    having he her here hers herself him himself his how however i if in into is isn it its itself
    just least less let ll m many may me might more most much must my myself neither never no nor
    not nothing now of off often on once one only onto or other others our ours ourselves out over
    own per quite rather re really s said same says shall she should shouldn since so some someone
    something still such t than that the their theirs them themselves then there these they this
    those though through thus to too under until up upon us ve very via was wasn we well were weren
    what when where whether which while who whom whose why will with within without won would
    wouldn yet you your yours yourself yourselves http https www com html htm
    aber auch auf aus bei das dass dem den der des die ein eine einen einer für ich im ist mit nach
    nicht oder sich sie sind und vom von wie wird zu zum zur
    au aux avec ce ces cette dans de du elle en est et il je l la le les mais ne nous ou où pas
    pour qu que qui sont sur un une vous à
    al como con del el es las lo los más para pero por se su sus una y
    ao da em na não um uma che della di gli è dat een het niet op te voor zijn
    czy dla jak jest nie od oraz po przez się w z za że
    в и из к как на не о от по с что это
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_PAIRED = r"\p{Han}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_KATAKANA = r"\p{Katakana}ー"
# Hiragana is left out: it spells Japanese grammar, so it does the work of spaces and stop words.
_SPACED = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_PAIRED}{_KATAKANA}\p{{Hiragana}}]]"
_WORD = regex.compile(
    rf"{_SPACED}+(?:(?:\+\+|\#)(?![\w+\#]))?|\p{{Katakana}}[{_KATAKANA}]+|[{_PAIRED}]+", regex.V1
)
# The same for ASCII text, several times as fast.
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:(?:\+\+|#)(?![\w+#]))?")
_UNSPACED = regex.compile(rf"[{_PAIRED}]")


def fold(text: str) -> str:
    """Text without differences of letter case or character width."""
    return unicodedata.normalize("NFKC", text).casefold()


def whole_words(text: str) -> list[str]:
    """Every word as it is written; a run of characters without spaces counts as one."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    words: list[str] = _WORD.findall(text)
    return words


def split_words(text: str) -> list[str]:
    """Every word in order, stop words included; `c++` and `c#` keep their signs.

    Scripts that are written without spaces give their overlapping pairs of characters.
    """
    found = whole_words(fold(text))
    if text.isascii():
        return found
    words = []
    for word in found:
        if len(word) > 2 and is_unspaced(word):
            words += [word[start : start + 2] for start in range(len(word) - 1)]
        else:
            words.append(word)
    return words


def is_unspaced(word: str) -> bool:
    """Whether a word begins in a script that is split into pairs of characters."""
    return not word.isascii() and _UNSPACED.match(word) is not None


def is_telling(word: str) -> bool:
    """Whether a word can say something of a page's subject."""
    return word not in STOP_WORDS and len(word) <= LONGEST_WORD and not word.isdigit()


def count_words(text: str) -> dict[str, int]:
    """How often each telling word occurs, in order of first occurrence.

    Wang, Yuan and Yun, section 4.2: lower case, no symbols, no stop words.
    """
    return {word: count for word, count in Counter(split_words(text)).items() if is_telling(word)}
