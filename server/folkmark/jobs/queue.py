"""The Huey queue, which carries nothing but calls to wake a lane of work."""

import logging
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import orjson
from flask import current_app

from folkmark.jobs import ledger
from folkmark.storage.database import current_settings, is_sqlite

if TYPE_CHECKING:
    from huey import Huey

Lane = Literal["jobs", "new pages", "backlog", "feeds"]

log = logging.getLogger(__name__)
_opening = threading.Lock()


class _JsonSerializer:
    """In place of Huey's pickles."""

    def serialize(self, message: Any) -> bytes:
        return orjson.dumps(message._asdict())

    def deserialize(self, data: bytes) -> Any:
        from huey.registry import Message

        fields = orjson.loads(data)
        return Message(**fields | {"args": tuple(fields["args"])})


class Queue:
    def __init__(self, work: Callable[[Lane], None] = lambda lane: None) -> None:
        """Only a worker runs tasks, so only a worker passes `work`."""
        from huey import PostgresHuey, SqliteHuey

        settings = current_settings()
        options = {"name": "folkmark", "results": False, "serializer": _JsonSerializer()}
        if is_sqlite():
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            filename = str(settings.data_dir / "queue.db")
            self.huey: Huey = SqliteHuey(filename=filename, fsync=False, **options)
        else:
            self.huey = PostgresHuey(
                dsn=settings.database_url.replace("+psycopg", "", 1), **options
            )

        def run_lane(lane: Lane) -> None:
            work(lane)

        self.wake: Callable[[Lane], object] = self.huey.task()(run_lane)


def wake(lane: Lane) -> None:
    """Tell a worker now. If that fails, the work is still in the database, and is swept up."""
    try:
        with _opening:
            if "folkmark.queue" not in current_app.extensions:
                current_app.extensions["folkmark.queue"] = Queue()
        current_app.extensions["folkmark.queue"].wake(lane)
    except Exception as error:
        log.warning("The queue could not be reached: %s", type(error).__name__)


def start_job(kind: ledger.Kind, user_id: int | None = None) -> ledger.Job:
    """Have a worker run a job that needs no input."""
    job = ledger.queue_once(kind, user_id)
    wake("jobs")
    return job
