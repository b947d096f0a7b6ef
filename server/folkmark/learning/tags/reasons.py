"""The sentences that say why a tag is suggested."""


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def other_readers(count: int) -> str:
    return f"{_counted(count, 'other reader')} tagged this page this way"


def similar_pages(count: int) -> str:
    return f"{_counted(count, 'similar page')} {'has' if count == 1 else 'have'} this tag"


def similar_saves(count: int) -> str:
    return f"Used {_counted(count, 'time')} on similar pages"


def own_similar_pages(count: int) -> str:
    return f"You tagged {_counted(count, 'similar page')} this way"


def own_uses(count: int) -> str:
    return f"You have used this tag on {_counted(count, 'page')}"


def used_by_others(count: int) -> str:
    return f"{_counted(count, 'other reader')} {'uses' if count == 1 else 'use'} this tag"


def lately(count: int, among: int, source: str = "") -> str:
    if among == 1:
        return f"You used it on your last tagged page{source}"
    return f"You used it on {count} of your last {among} tagged pages{source}"
