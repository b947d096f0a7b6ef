"""Uploads a large export to a server under a memory cap, while another user keeps saving.

Linux only. Run it from the checkout: python -m benchmarks.large_import [MEGABYTES]
"""

import random
import re
import resource
import statistics
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from folkmark.limits import MEGABYTE
from tests.support.processes import Installation, sign_in

MEMORY_CAP = 768 * MEGABYTE


def write_export(path, size):
    """A browser's bookmarks file, of which half is icons, as in Chrome's. Counts its entries."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=7)) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    with path.open("w", encoding="utf-8") as file:
        written = file.write("<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n")
        number = 0
        while written < size:
            number += 1
            text = chance.choices(words, cum_weights=weights, k=100)
            written += file.write(
                f'<DT><A HREF="https://{text[0]}.example/{number}" ADD_DATE="1600000000"'
                f' ICON="data:image/png;base64,{chance.randbytes(500).hex()}"'
                f' TAGS="{",".join(chance.choices(words[:2000], k=3))}">{" ".join(text[:8])}</A>\n'
                f"<DD>{' '.join(text[8:])}\n"
            )
    return number


def usage(process):
    status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
    peak = int(re.search(r"VmHWM:\s+(\d+)", status)[1]) // 1024
    fields = Path(f"/proc/{process.pid}/stat").read_text(encoding="utf-8").split()
    return f"{peak} MB at most, {(int(fields[13]) + int(fields[14])) / 100:.0f} s of CPU"


def main(megabytes):
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder)) as installation:
        entries = write_export(export := Path(folder) / "export.html", megabytes * MEGABYTE)
        ada, ben = installation.add_user("ada"), installation.add_user("ben")
        server, worker = installation.serve("--no-worker"), installation.start("worker")
        for process in (server, worker):
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        browser, waits = sign_in(server, "ada"), []
        started = time.monotonic()
        with export.open("rb") as file:
            browser.post(f"{server.url}/import", files={"file": file}).raise_for_status()
        # The worker's check of the search index at its start is the first job.
        while not (job := ada.get(f"{server.url}/api/jobs/2/").json())["finished"]:
            asked = time.monotonic()
            page = {"url": f"https://other.example/{len(waits)}", "tag_names": ["other"]}
            ben.post(f"{server.url}/api/bookmarks/", json=page).raise_for_status()
            waits.append(time.monotonic() - asked)
            time.sleep(0.2)
        seconds = time.monotonic() - started
        print(f"{job['result'].get('added')} of {entries} added in {seconds:.0f} s {job['error']}")
        print(f"Web process: {usage(server)}. Worker: {usage(worker)}.")
        median, longest = statistics.median(waits), max(waits)
        print(f"{len(waits)} saves meanwhile: median {median:.2f} s, longest {longest:.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
