"""The worker: Huey's consumer, with lanes so that no kind of work can starve another."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from flask import Flask
from huey.consumer import Consumer, Scheduler
from sqlalchemy.exc import OperationalError

from folkmark.jobs import fetching, following, ledger
from folkmark.jobs.nightly import run_nightly_if_due
from folkmark.jobs.queue import Lane, Queue
from folkmark.jobs.running import run_next_job
from folkmark.library import fetch_queue
from folkmark.storage.database import current_settings, explain

log = logging.getLogger(__name__)


class _Work(NamedTuple):
    threads: int
    is_due: Callable[[], bool]
    do_next: Callable[[], bool]


def _fetches(threads: int, *, urgent: bool) -> _Work:
    is_due, do_next = fetch_queue.is_due, fetching.fetch_next
    return _Work(threads, partial(is_due, urgent=urgent), partial(do_next, urgent=urgent))


_LANES: dict[Lane, _Work] = {
    "jobs": _Work(2, ledger.is_due, run_next_job),
    "new pages": _fetches(4, urgent=True),
    "backlog": _fetches(3, urgent=False),
    "feeds": _Work(2, following.is_due, following.refresh_next),
}


class _Sweeper(Scheduler):
    periodic_task_seconds = 2


class _Consumer(Consumer):
    scheduler_class = _Sweeper


class Worker:
    def __init__(self, app: Flask) -> None:
        self._app = app
        with app.app_context():
            self._queue = Queue(self._work)
            fetches = current_settings().fetch
        self._lanes = {lane: work for lane, work in _LANES.items() if fetches or lane == "jobs"}
        self._places = {lane: threading.Semaphore(work.threads) for lane, work in _LANES.items()}

    def run(self) -> None:
        """Until SIGTERM or SIGINT. Work that is cut short is taken up again, so neither waits."""

        def sweep() -> None:
            self._with_database(self._sweep)

        self._queue.huey.periodic_task(lambda moment: True)(sweep)
        sweep()
        # One thread more than the lanes can fill, for the sweep.
        threads = sum(work.threads for work in self._lanes.values()) + 1
        _Consumer(self._queue.huey, workers=threads, max_delay=0.5, shutdown_timeout=0).run()

    def _sweep(self) -> None:
        """Huey forgets a task whose worker dies; the rows that wait in the database do not."""
        run_nightly_if_due()
        for lane, work in self._lanes.items():
            if work.is_due():
                self._queue.wake(lane)

    def _work(self, lane: Lane) -> None:
        if lane in self._lanes and self._places[lane].acquire(blocking=False):
            try:
                while self._with_database(self._lanes[lane].do_next):
                    pass
            finally:
                self._places[lane].release()

    def _with_database(self, step: Callable[[], bool | None]) -> bool:
        try:
            with self._app.app_context():
                return bool(step())
        except OperationalError as error:
            log.warning(explain(error))
            return False
