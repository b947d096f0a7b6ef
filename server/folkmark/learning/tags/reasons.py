"""The sentences that say why a tag is suggested."""

from folkmark.wording import counted


def other_readers(count: int) -> str:
    return f"{counted(count, 'other reader')} tagged this page this way"


def similar_pages(count: int) -> str:
    return f"{counted(count, 'similar page')} {'has' if count == 1 else 'have'} this tag"


def similar_saves(count: int) -> str:
    return f"Used {counted(count, 'time')} on similar pages"


def own_similar_pages(count: int) -> str:
    return f"You tagged {counted(count, 'similar page')} this way"


def own_uses(count: int) -> str:
    return f"You have used this tag on {counted(count, 'page')}"


def used_by_others(count: int) -> str:
    return f"{counted(count, 'other reader')} {'uses' if count == 1 else 'use'} this tag"


def lately(count: int, among: int, source: str = "") -> str:
    if among == 1:
        return f"You used it on your last tagged page{source}"
    return f"You used it on {count} of your last {among} tagged pages{source}"
