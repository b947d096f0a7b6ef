"""What subcommands share: an open database and a progress bar."""

from collections.abc import Iterator
from contextlib import contextmanager

from folkmark.errors import FolkmarkError
from folkmark.progress import Progress
from folkmark.settings import read_settings


@contextmanager
def explained() -> Iterator[None]:
    """Turn failures of the database or the disk into messages."""
    from sqlalchemy.exc import DBAPIError

    from folkmark.storage.database import explain

    try:
        yield
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise FolkmarkError(f"{explain(error)} ({cause})") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or str(error)
        raise FolkmarkError(f"{error.filename or 'The system says'}: {cause}.") from None


@contextmanager
def database() -> Iterator[None]:
    """The configured database, created or migrated if need be."""
    from folkmark.storage.database import opened
    from folkmark.storage.schema import migrate

    with explained(), opened(read_settings()):
        migrate()
        yield


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Draws only on a terminal."""
    from tqdm import tqdm

    with tqdm(disable=None, leave=False, unit="") as bar:

        def show(step: str, done: int, total: int) -> None:
            if not bar.disable:
                bar.desc, bar.total = step, total or None
                bar.update(done - bar.n)

        yield show
