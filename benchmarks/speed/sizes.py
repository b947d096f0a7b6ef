"""Loads a server of one size, and times every feature on it."""

import json
import random
import re
import sqlite3
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import chain, count, takewhile
from pathlib import Path

from benchmarks.speed.features import Feature, features, following, upload
from benchmarks.speed.libraries import USER, Row, generated_rows, personal_rows, write_rows
from benchmarks.speed.timing import Client, seconds, summary
from tests.support.processes import PASSWORD, Installation, wait_for
from tests.support.site import Site

SIZES: dict[str, Callable[[], Iterable[Row]]] = {
    "small": lambda: personal_rows()[-10:],
    "library": personal_rows,
    "usual": lambda: generated_rows(1),
    "tenfold": lambda: generated_rows(10),
}
CLIENTS = 16

Figures = dict[str, str]


def time_size(folder: Path, size: str, rounds: int) -> Figures:
    """A server that an earlier run left in the folder is used again, with that run's saves."""
    with Installation(folder) as ours:
        loaded = folder / "loaded.json"
        if not loaded.exists():
            loaded.write_text(json.dumps(_load(ours, SIZES[size]())), "utf-8")
        figures: Figures = json.loads(loaded.read_text("utf-8"))
        figures |= _requests(ours, rounds)
        for name, *arguments in (
            ("--help", "--help"),
            ("export", "export", "--user", USER),
            ("backup", "backup", folder / "backup.db"),
        ):
            figures[f"Command: {name}"] = _long(partial(ours.run, *arguments))
        return figures


def _load(ours: Installation, rows: Iterable[Row]) -> Figures:
    if not (file := ours.folder / "rows.jsonl").exists():
        write_rows(file.with_suffix(".part"), rows).replace(file)
    ours.add_user(USER, admin=True)
    figures = {"Command: import": _long(partial(ours.run, "import", file, "--create-users"))}
    # Imported text is its owner's alone. As the server's own fetch, the community learns from it.
    with closing(sqlite3.connect(ours.folder / "data" / "folkmark.db")) as database, database:
        database.execute("UPDATE copies SET source = 'fetched'")
    return figures | {"Command: recompute": _long(partial(ours.run, "recompute"))}


def _requests(ours: Installation, rounds: int) -> Figures:
    token = ours.run("token", "create", USER).stdout.strip()
    server = ours.serve("--no-worker")
    client = Client(server.url, token)
    ask = partial(client.post, "/api/suggestions/", url="https://new.example/", title="First")
    figures = {
        "First list after a start": _long(partial(client.get, "/api/bookmarks/")),
        "First suggestion after a start": _long(ask),
    }
    client.sign_in(USER, PASSWORD)
    figures["First dashboard after that"] = _long(partial(client.get, "/"))
    print(figures, file=sys.stderr)
    sample = random.choices(client.read("/api/bookmarks/", limit=30_000)["results"], k=rounds + 1)
    figures |= _timed(features(client, sample), rounds)
    status = Path(f"/proc/{server.pid}/status").read_text("utf-8")
    figures["Web process, peak memory"] = (
        f"{int(re.findall(r'VmHWM:.*?([0-9]+)', status)[0]) // 1024:,} MB"
    )
    ours.start("worker")
    figures |= _under_load(client, sample)
    for process in ours.processes:
        process.terminate()
        process.wait()
    # Nothing waits to be fetched and no worker runs, so only the feeds below are asked for.
    ours.environment |= {"FOLKMARK_FETCH": "public", "FOLKMARK_FETCH_ALLOW": "127.0.0.0/8"}
    client = Client(ours.serve("--no-worker").url, token)
    client.sign_in(USER, PASSWORD)
    with Site() as site:
        return figures | _timed(following(client, site, sample), rounds)


def _timed(timed: list[Feature], rounds: int) -> Figures:
    figures = {}
    for feature in timed:
        samples = []
        for turn in range(4 if feature.heavy else rounds + 1):
            feature.before(turn)
            samples.append(seconds(partial(feature.work, turn)))
        figures[feature.name] = str(summary(samples[1:]))
        print(f"{feature.name}: {figures[feature.name]}", file=sys.stderr)
    return figures


def _under_load(client: Client, sample: list[Row]) -> Figures:
    file = "".join(json.dumps(row) + "\n" for row in personal_rows()[:5000]).encode()

    def import_more() -> None:
        upload(client, file.replace(b"://", _new_host()))

    def recompute() -> None:
        """Returns once it is under way."""
        job = json.loads(client.post("/api/admin/recompute/"))["id"]
        wait_for(lambda: client.read(f"/api/jobs/{job}/")["step"], 3600)

    figures = {"Page: import 5,000": _long(import_more)}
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


def _long(work: Callable[[], object]) -> str:
    return f"{seconds(work):,.2f} s"
