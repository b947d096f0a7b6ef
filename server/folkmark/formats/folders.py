"""Tells the folders that a user made from those that a program did."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from folkmark import limits
from folkmark.formats.source import TooDeepError

# Browsers mark most of their own folders in the file. These names are for writers that do
# not, and for one browser's folders after an import into another.
_PLACEHOLDERS = re.compile(
    r"""
    unsorted( \ bookmarks)? | unlabell?ed | unorganized | uncategorized | unfiled( \ bookmarks)?
    | (other|mobile|all) \ (bookmarks|favou?rites) | bookmarks | favou?rites | speed \ dial
    | (bookmarks?|favou?rites) \ (bar|toolbar|menu) | imported( \ from \ .*)?
    | favoris | menu \ signets | autres \ (favoris|marque-pages)
    | barre \ (de \ favoris|personnelle)
    | sans \ libellé | favoriten | lesezeichen(leiste|menü|-menü|-symbolleiste)
    | weitere \ lesezeichen | ohne \ label | favoritos | otros \ marcadores
    | barra \ de \ (marcadores|favoritos) | sin \ etiqueta | preferiti | altri \ segnalibri
    | senza \ etichetta | другие \ закладки | без \ ярлыка | お気に入り | 他のブックマーク
    | ラベルなし | 其他书签 | 个人收藏
    """,
    re.VERBOSE | re.IGNORECASE,
)

UNREAD_FOLDERS = frozenset({"unread"})
ARCHIVE_FOLDERS = frozenset({"archive", "archived", "readarchive"})
STARRED_FOLDER = "starred"
STATE_FOLDERS = UNREAD_FOLDERS | ARCHIVE_FOLDERS | {STARRED_FOLDER}
"""What read-later services list as folders, by `plain_name`, though they are states."""


@lru_cache(maxsize=4096)
def _is_own(name: str) -> bool:
    return bool(name) and not _PLACEHOLDERS.fullmatch(name)


def own_folders(names: Iterable[str]) -> tuple[str, ...]:
    """The names without placeholders."""
    return tuple(filter(_is_own, map(str.strip, names)))


def folder_path(folders: Mapping[str, tuple[str, str]], folder_id: str) -> tuple[str, ...]:
    """The names down to a folder, where `folders` gives each id's name and its parent's id."""
    names: dict[str, str] = {}
    while folder_id in folders and folder_id not in names:
        if len(names) == limits.FOLDER_DEPTH:
            raise TooDeepError
        names[folder_id], folder_id = folders[folder_id]
    return own_folders(reversed(names.values()))
