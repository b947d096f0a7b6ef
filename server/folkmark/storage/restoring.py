"""Replaces all data with a backup's, on either database."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from sqlalchemy import func, select, text
from sqlalchemy.exc import DatabaseError

from folkmark.errors import InvalidInputError
from folkmark.settings import sqlite_url
from folkmark.storage import fulltext, tables
from folkmark.storage.database import (
    SERVER,
    current_settings,
    db,
    execute,
    is_sqlite,
    opened,
    writing,
)
from folkmark.storage.schema import migrate, stored_version
from folkmark.storage.snapshots import copy_rows
from folkmark.storage.values import GENERATION, write_value


def holds_data() -> bool:
    return execute(select(tables.users.c.id).limit(1)).first() is not None


def restore(path: Path) -> None:
    """All or nothing, so a running server sees the old data and then the new."""
    with tempfile.TemporaryDirectory() as folder:
        # An older backup is migrated, and the user's file must stay as it is.
        working = Path(shutil.copyfile(path, Path(folder) / "backup.db"))
        with opened(replace(current_settings(), database_url=sqlite_url(working))):
            _check(path)
            migrate(back_up=False)
            engine = db.engine
        try:
            with engine.connect() as source, writing(SERVER):
                _empty()
                copy_rows(source, [*db.metadata.sorted_tables, fulltext.search_words])
                _continue_ids()
                write_value(GENERATION, None)
        finally:
            engine.dispose()


def _check(path: Path) -> None:
    try:
        sound = stored_version() and execute(text("PRAGMA quick_check")).scalar() == "ok"
    except DatabaseError:
        sound = False
    if not sound:
        raise InvalidInputError("file", f"{path.name} is not a Folkmark backup, or is damaged.")


def _empty() -> None:
    if is_sqlite():
        for table in reversed(db.metadata.sorted_tables):
            execute(table.delete())
    else:
        execute(text(f"TRUNCATE {', '.join(db.metadata.tables)}"))
    fulltext.create_index()


def _continue_ids() -> None:
    """PostgreSQL's sequences do not notice rows that came with their ids."""
    if is_sqlite():
        return
    for table in db.metadata.sorted_tables:
        if "id" in table.c:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            execute(select(func.setval(sequence, func.max(table.c.id))))
