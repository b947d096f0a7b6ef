"""Commands that run the server, the demo and a worker."""

import ctypes
import gc
import logging
import os
import platform
import secrets
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from folkmark.cli.context import database, explained

_M_ARENA_MAX = -8
_SAMPLE = Path(__file__).parent / "sample" / "community.jsonl"


def _listening(command: Callable[..., None]) -> Any:
    host = click.option("--host", default="127.0.0.1", show_default=True, help="Where to listen.")
    port = click.option("--port", default=8420, type=click.IntRange(0, 65535), show_default=True)
    return host(port(command))


@click.command()
@_listening
@click.option("--no-worker", is_flag=True, help="Leave background work to `folkmark worker`.")
def serve(host: str, port: int, no_worker: bool) -> None:
    """Run the web server and a worker."""
    _prepare_process()
    from folkmark.cli.processes import run_server
    from folkmark.library.invitations import invite
    from folkmark.library.users import has_admin

    def greeting(address: str) -> str:
        running = f"Folkmark is running at {address}/"
        if has_admin():
            return running
        link = f"{address}/join/{invite('setup')}"
        return f"{running}\nCreate the admin with this one-time link:\n  {link}"

    with explained():
        run_server(host, port, greeting, with_worker=not no_worker)


@click.command()
@_listening
def demo(host: str, port: int) -> None:
    """Run over a sample community, in a temporary folder, with fetching off."""
    _prepare_process()
    from folkmark.cli.processes import run_server

    with tempfile.TemporaryDirectory(prefix="folkmark-demo-", ignore_cleanup_errors=True) as folder:
        os.environ.update(FOLKMARK_DATA_DIR=folder, FOLKMARK_DATABASE_URL="", FOLKMARK_FETCH="off")
        password = secrets.token_hex(5)
        with database():
            _load_sample(password)
        greeting = (
            "The Folkmark demo is running at {}/\n"
            f"Sign in as demo with the password {password}\n"
            "Its readers and their saves are sample data. Nothing is kept when it stops."
        )
        with explained():
            run_server(host, port, greeting.format, with_worker=True)


@click.command()
@click.option("--attached", is_flag=True, hidden=True, help="Stop when standard input closes.")
def worker(attached: bool) -> None:
    """Run a worker alone."""
    _prepare_process()
    if attached:
        threading.Thread(target=_stop_with_parent, daemon=True).start()
    from folkmark.jobs import ledger
    from folkmark.jobs.worker import Worker
    from folkmark.storage.database import current_application

    with database():
        ledger.queue_once("check-index")
        app = current_application()
    Worker(app).run()


def _prepare_process() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Requests multiply small matrices, where a pool of threads costs more than it gives.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The indexes hold millions of objects, and each full collection stalls a request to walk them.
    gc.set_threshold(20_000, 20, 100)
    # Beside a thread that builds an index, a request waits this long after each of its queries.
    sys.setswitchinterval(0.0005)
    # glibc gives each thread a heap of its own, and none of them reuses what another has freed.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _stop_with_parent() -> None:
    """The pipe closes however the parent ends. Every write is a transaction, so this is safe."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _load_sample(password: str) -> None:
    from folkmark.formats.reading import read_entries
    from folkmark.jobs.running import recompute_now
    from folkmark.library.importing import import_entries
    from folkmark.library.users import change_preferences, create_user
    from folkmark.storage.values import SAMPLE_DATA, write_value

    change_preferences(create_user("demo", password, admin=True), {"share_by_default": True})
    import_entries(read_entries(_SAMPLE), None)
    write_value(SAMPLE_DATA, True)
    recompute_now(lambda step, done, total: None)
