"""Times many clients at once, while the worker recomputes and imports."""

import json
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, count, takewhile

from benchmarks.speed.features import features, upload
from benchmarks.speed.libraries import Row, personal_rows
from benchmarks.speed.timing import Client, Figures, in_seconds, seconds, summary
from tests.support.processes import wait_for

CLIENTS = 16


def under_load(client: Client, sample: list[Row]) -> Figures:
    file = "".join(json.dumps(row) + "\n" for row in personal_rows()[:5000]).encode()

    def import_more() -> None:
        upload(client, file.replace(b"://", _new_host()))

    def recompute() -> None:
        """Returns once it is under way."""
        job = json.loads(client.post("/api/admin/recompute/"))["id"]
        wait_for(lambda: client.read(f"/api/jobs/{job}/")["step"], 3600)

    figures = {"Page: import 5,000": in_seconds(import_more)}
    mix = ("API: list 100", "API: search for a word", "API: save", "API: suggest")
    crowd = [
        [f.work for f in features(Client(client.url, client.token), sample) if f.name in mix]
        for _ in range(CLIENTS)
    ]
    for name, meanwhile in (("a recompute", _pause), ("that and an import", import_more)):
        recompute()
        figures |= _crowded(f"{CLIENTS} clients during {name}", crowd, len(sample), meanwhile)
    return figures


def _crowded(
    name: str, crowd: list[list[Callable[[int], object]]], rows: int, meanwhile: Callable[[], None]
) -> Figures:
    """Each client does its works in turn, without a pause, for as long as `meanwhile` takes."""
    finished = threading.Event()

    def keep_asking(works: list[Callable[[int], object]]) -> list[float]:
        turns = takewhile(lambda turn: not finished.is_set(), count())
        return [seconds(partial(works[turn % len(works)], turn % rows)) for turn in turns]

    def run() -> None:
        with ThreadPoolExecutor(len(crowd)) as pool:
            clients = pool.map(keep_asking, crowd)
            try:
                meanwhile()
            finally:
                finished.set()
            samples.extend(chain.from_iterable(clients))

    samples: list[float] = []
    busy = seconds(run)
    return {name: f"{summary(samples)}, {len(samples) / busy:,.0f} a second"}


def _pause() -> None:
    time.sleep(5)


def _new_host() -> bytes:
    return f"://{uuid.uuid4().hex}.".encode()
