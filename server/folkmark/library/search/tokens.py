"""Cuts text of any script into the tokens by which it is found."""

import re
import unicodedata

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul. Words there are not set apart by spaces, or
# carry their particles, so each character is a token and a word is a phrase.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u3096\u309d\u309e\u30a1-\u30fa"
    "\u30fc-\u30fe\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
)
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff"
# Python does not count the vowel signs of Indic scripts as letters.
_VOWEL_SIGNS = "\u0900-\u0963\u0970-\u0dff"
_TOKEN = re.compile(
    rf"[{UNSPACED}{_EMOJI}]|(?:[^\W_{UNSPACED}]|[{_VOWEL_SIGNS}]){{1,64}}(?:\+\+|#(?!\w))?"
)
_PLAIN_TOKEN = re.compile(r"[a-z0-9]{1,64}(?:\+\+|#(?!\w))?")
# Latin, Greek and Cyrillic accents, and the optional vowel points of Hebrew and Arabic.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u00ad]+")


def fold(text: str) -> str:
    """Without letter case, accents or the difference between wide and narrow forms."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare.casefold())


def tokenize(text: str) -> list[str]:
    """`c`, `c++` and `c#` are three tokens."""
    folded = fold(text)
    return (_PLAIN_TOKEN if folded.isascii() else _TOKEN).findall(folded)
