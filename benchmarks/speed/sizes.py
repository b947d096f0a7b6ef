"""Loads a server of each size, and times every feature on them."""

import json
import random
import re
import sqlite3
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from benchmarks.speed.features import Feature, features, following
from benchmarks.speed.libraries import USER, Row, generated_rows, personal_rows, write_rows
from benchmarks.speed.load import under_load
from benchmarks.speed.timing import Client, Figures, in_seconds, seconds, summary
from tests.support.processes import PASSWORD, Installation
from tests.support.site import Site

SIZES: dict[str, Callable[[], Iterable[Row]]] = {
    "small": lambda: personal_rows()[-10:],
    "library": personal_rows,
    "usual": lambda: generated_rows(1),
    "tenfold": lambda: generated_rows(10),
}


def time_sizes(folder: Path, sizes: Sequence[str], rounds: int) -> list[Figures]:
    """The servers take each request in turn, so that a slow spell of the machine hits them all."""
    with ExitStack() as stack:
        servers = [_Server(stack.enter_context(Installation(folder / size))) for size in sizes]
        for server, size in zip(servers, sizes, strict=True):
            server.load(SIZES[size])
        for server in servers:
            server.start(rounds)
        _in_turns({each: features(each.new_client(), each.sample) for each in servers}, rounds)
        for server in servers:
            server.work_hard()
        site = stack.enter_context(Site())
        for server in servers:
            server.restart_for_feeds()
        _in_turns({s: following(s.new_client(), site, s.sample) for s in servers}, rounds)
        for server in servers:
            server.run_commands()
        return [server.figures for server in servers]


class _Server:
    def __init__(self, ours: Installation) -> None:
        self.ours = ours
        self.figures: Figures = {}
        self.sample: list[Row] = []

    def load(self, rows: Callable[[], Iterable[Row]]) -> None:
        """Data that an earlier run left in the folder is used again, with that run's saves."""
        loaded = self.ours.folder / "loaded.json"
        if not loaded.exists():
            loaded.write_text(json.dumps(_load(self.ours, rows())), "utf-8")
        self.figures |= json.loads(loaded.read_text("utf-8"))
        self.token = self.ours.run("token", "create", USER).stdout.strip()

    def start(self, rounds: int) -> None:
        self.process = self.ours.serve("--no-worker")
        client = Client(self.process.url, self.token)
        ask = partial(client.post, "/api/suggestions/", url="https://new.example/", title="First")
        self.time("First list after a start", partial(client.get, "/api/bookmarks/"))
        self.time("First suggestion after a start", ask)
        client.sign_in(USER, PASSWORD)
        self.time("First dashboard after that", partial(client.get, "/"))
        own = client.read("/api/bookmarks/", limit=30_000)["results"]
        self.sample = random.choices(own, k=rounds + 1)
        self.time("Every index built, after that", partial(_until_idle, self.process.pid))

    def work_hard(self) -> None:
        status = Path(f"/proc/{self.process.pid}/status").read_text("utf-8")
        peak = int(re.findall(r"VmHWM:.*?([0-9]+)", status)[0]) // 1024
        self.figures["Web process, peak memory"] = f"{peak:,} MB"
        self.ours.start("worker")
        self.figures |= under_load(self.new_client(), self.sample)
        for process in self.ours.processes:
            process.terminate()
            process.wait()

    def restart_for_feeds(self) -> None:
        """Nothing waits to be fetched and no worker runs, so only the feeds are asked for."""
        self.ours.environment |= {"FOLKMARK_FETCH": "public", "FOLKMARK_FETCH_ALLOW": "127.0.0.0/8"}
        self.process = self.ours.serve("--no-worker")
        _until_idle(self.process.pid)

    def run_commands(self) -> None:
        for name, *arguments in (
            ("--help", "--help"),
            ("export", "export", "--user", USER),
            ("backup", "backup", self.ours.folder / "backup.db"),
        ):
            self.time(f"Command: {name}", partial(self.ours.run, *arguments))

    def new_client(self) -> Client:
        client = Client(self.process.url, self.token)
        client.sign_in(USER, PASSWORD)
        return client

    def time(self, name: str, work: Callable[[], object]) -> None:
        self.figures[name] = in_seconds(work)
        print(f"{self.ours.folder.name}, {name}: {self.figures[name]}", file=sys.stderr)


def _load(ours: Installation, rows: Iterable[Row]) -> Figures:
    if not (file := ours.folder / "rows.jsonl").exists():
        write_rows(file.with_suffix(".part"), rows).replace(file)
    ours.add_user(USER, admin=True)
    figures = {"Command: import": in_seconds(partial(ours.run, "import", file, "--create-users"))}
    # Imported text is its owner's alone. As the server's own fetch, the community learns from it.
    with closing(sqlite3.connect(ours.folder / "data" / "folkmark.db")) as database, database:
        database.execute("UPDATE copies SET source = 'fetched'")
    return figures | {"Command: recompute": in_seconds(partial(ours.run, "recompute"))}


def _until_idle(pid: int) -> None:
    def ticks() -> int:
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text("utf-8").split()[13:15]))

    before = -2
    while (now := ticks()) > before + 1:
        before = now
        time.sleep(0.25)


def _in_turns(timed: dict[_Server, list[Feature]], rounds: int) -> None:
    for alike in zip(*timed.values(), strict=True):
        samples: list[list[float]] = [[] for _ in alike]
        for turn in range(4 if alike[0].heavy else rounds + 1):
            for feature, times in zip(alike, samples, strict=True):
                feature.before(turn)
                times.append(seconds(partial(feature.work, turn)))
        for server, times in zip(timed, samples, strict=True):
            server.figures[alike[0].name] = str(summary(times[1:]))
        print(alike[0].name, *(each.figures[alike[0].name] for each in timed), file=sys.stderr)
