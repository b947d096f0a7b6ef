"""Times the extension's popup in Chromium against `folkmark serve` on loopback.

Run it from the top of the checkout: python -m benchmarks.popup LIBRARY.jsonl
"""

import argparse
import json
import os
import statistics
import tempfile
from html import escape
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.extension import Browser, article, unpacked
from tests.support.processes import PASSWORD, Installation
from tests.support.site import Site

PAGES = 20
# Times count from the start of the popup's navigation, to the frame that shows each element.
STOPWATCH = """
    if (location.pathname === "/popup/popup.html") {
        window.times = {};
        window.close = () => {};
        addEventListener("keydown", (event) => { times.enter = event.timeStamp }, true);
        const marks = { form: "#form:not([hidden])", chips: "#tag-options li", saved: ".message" };
        (function look() {
            for (const [name, selector] of Object.entries(marks)) {
                if (document.querySelector(selector)) times[name] ??= performance.now();
            }
            requestAnimationFrame(look);
        })();
    }
"""


def time_page(browser: Browser, url: str) -> dict[str, float]:
    popup = browser.press_button(url)
    popup.wait_for_function("() => times.chips")
    popup.keyboard.press("ArrowDown")
    popup.keyboard.press("Enter")
    popup.wait_for_timeout(300)
    popup.keyboard.press("Enter")
    popup.wait_for_function("() => times.saved")
    assert popup.get_by_role("heading").inner_text() == "Saved"
    times = popup.evaluate("times")
    return {
        "opening to form": times["form"],
        "opening to suggestions": times["chips"],
        "Enter to saved": times["saved"] - times["enter"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    library = parser.parse_args().library.resolve()
    rows = [json.loads(line) for line in library.read_bytes().splitlines()]
    os.environ["PW_CHROMIUM_ATTACH_TO_OTHER"] = "1"
    with (
        tempfile.TemporaryDirectory() as name,
        Installation(folder := Path(name)) as installation,
        Site() as site,
        sync_playwright() as playwright,
    ):
        installation.add_user("ada")
        installation.run("import", library, "--user", "ada")
        server = installation.serve().url
        with Browser(playwright, unpacked(folder, server), folder / "profile", server) as browser:
            browser.context.add_init_script(STOPWATCH)
            tab = browser.tab
            tab.goto(f"{server}/extension/connect")
            tab.locator("[name=name]").fill("ada")
            tab.locator("[name=password]").fill(PASSWORD)
            tab.keyboard.press("Enter")
            tab.get_by_role("button", name="Connect as").click()
            tab.get_by_text("Connected as").wait_for()
            samples = []
            for number, row in enumerate(rows[-PAGES:]):
                text = " ".join([row.get("description", "")] * 200)[:10_000]
                page = article(escape(row["title"]), escape(text))
                samples.append(time_page(browser, site.add(f"/{number}", page)))
    print(f"{len(rows):,} bookmarks, {len(samples)} pages, in ms")
    for step in samples[0]:
        times = [sample[step] for sample in samples]
        print(
            f"{step}: median {statistics.median(times):.0f}, least {min(times):.0f},"
            f" first {times[0]:.0f}"
        )


if __name__ == "__main__":
    main()
