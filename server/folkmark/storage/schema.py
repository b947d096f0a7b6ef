"""Creates the database, or brings it to this release's format."""

from pathlib import Path

from sqlalchemy import inspect, text

from folkmark.errors import FolkmarkError
from folkmark.storage.columns import now
from folkmark.storage.database import SERVER, connection, current_settings, execute, writing
from folkmark.storage.snapshots import write_snapshot

MIGRATIONS = Path(__file__).parent / "migrations"


def known_versions() -> list[str]:
    """Format versions, oldest first. A migration's file name starts with its version."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_version() -> str | None:
    if not inspect(connection()).has_table("alembic_version"):
        return None
    return execute(text("SELECT version_num FROM alembic_version")).scalar()


def migrate(*, back_up: bool = True) -> None:
    """Do nothing, quickly, when the format is current. Otherwise back up, then migrate."""
    version, known = stored_version(), known_versions()
    if version == known[-1]:
        return
    if version is not None and version not in known:
        raise FolkmarkError(
            f"This data was written by a newer Folkmark (format {version}; this release reads"
            f" up to {known[-1]}). Upgrade Folkmark. Nothing was changed."
        )
    if version is not None and back_up:
        folder = current_settings().data_dir / "backups"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_snapshot(folder / f"format-{version}-{now():%Y%m%d-%H%M%S-%f}.db")
    _upgrade()


def _upgrade() -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with writing(SERVER):
        command.upgrade(config, "head")
