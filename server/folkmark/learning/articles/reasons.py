"""The sentences that say why a page is recommended."""

from collections.abc import Sequence

from folkmark.wording import counted


def saved_by(savers: int) -> str:
    return f"Saved by {counted(savers, 'other reader')}"


def tagged_like_yours(tags: Sequence[str]) -> str:
    return f"Tagged {' and '.join(f'“{tag}”' for tag in tags)}, which you use too"


def shares_topics(topics: int, savers: int, *, feed: bool) -> str:
    """For a page whose main reader shares this many clusters with the asker."""
    source = "From a feed that" if feed else "Saved by a reader who"
    if not topics:
        return f"{source} covers many topics"
    others = f", and saved by {counted(savers - 1, 'other')}" if savers > 1 else ""
    return f"{source} shares {counted(topics, 'topic')} with you{others}"


def blended(savers: int, overlap: int, exact: bool, tags: Sequence[str]) -> str:
    """`overlap` is the most pages that a saver has in common with the asker, or a lower bound."""
    if not overlap:
        return tagged_like_yours(tags) if tags else saved_by(savers)
    who = "a reader who" if savers == 1 else f"{savers:,} readers, one of whom"
    sentence = f"Saved by {who} has {'' if exact else 'at least '}{overlap:,} of your pages"
    return f"{sentence}. {tagged_like_yours(tags)}" if tags else sentence
