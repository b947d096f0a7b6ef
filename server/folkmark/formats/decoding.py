"""Turns the bytes of a file or page into text."""

import charset_normalizer
from w3lib.encoding import html_to_unicode

# Each further candidate makes the guess worse for short Western text.
_CANDIDATES = ["utf_8", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "cp932"]


def decode(content: bytes, content_type: str = "") -> tuple[str, str]:
    """The encoding and the text: by byte order mark, header or markup, and else by a guess."""
    return html_to_unicode(content_type, content, auto_detect_fun=_guess)


def _guess(content: bytes) -> str | None:
    best = charset_normalizer.from_bytes(
        content, cp_isolation=_CANDIDATES, threshold=1, preemptive_behaviour=False
    ).best()
    return best.encoding if best else None
