"""One person moves in, tidies up, follows a feed and moves on, on the real server and worker."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import console_errors
from tests.support.processes import PASSWORD, Installation

SUBJECTS = {
    "tea": "Brewing oolong tea leaves",
    "python": "Python generators and iterators",
    "gardens": "Pruning roses in small gardens",
}
PATIENCE = 120_000


def browser_export(site):
    """Every address is on loopback, because the server fetches what it imports."""
    links = [
        (f"/{tag}/{number}", tag, f"{title}, part {number}")
        for tag, title in SUBJECTS.items()
        for number in range(12)
    ]
    links += [("/garden", "garden", "Compost"), ("/cold", "", "Brewing oolong tea leaves cold")]
    links += [("/bridges", "", "Suspension bridges"), ("/samovar", "", "Größe of a samovar")]
    rows = "".join(
        f'<DT><A HREF="{site.add(path, f"<p>{title}")}" TAGS="{tag}" TOREAD="{number % 2}"'
        f' ADD_DATE="{1_700_000_000 + number}">{title}</A>\n<DD>Remark {number}\n'
        for number, (path, tag, title) in enumerate(links)
    )
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL>{rows}</DL>".encode()


@pytest.fixture
def open_server(chromium):
    """Starts an installation's server, and signs in to it in a new tab."""
    tabs = []

    def start(installation):
        installation.run("user", "add", "ada", "--password-stdin", stdin=PASSWORD)
        tab = chromium.new_page(base_url=installation.serve().url)
        tab.set_default_timeout(PATIENCE)
        tabs.append((tab, console_errors(tab)))
        tab.goto("/import")
        tab.fill("[name=name]", "ada")
        tab.fill("[name=password]", PASSWORD)
        tab.keyboard.press("Enter")
        return tab

    yield start
    for tab, errors in tabs:
        tab.close()
        assert errors == []


def upload(tab, content):
    """The numbers of added, merged, unchanged and skipped bookmarks."""
    tab.set_input_files("#file", {"name": "export", "mimeType": "text/plain", "buffer": content})
    tab.get_by_role("button", name="Import").click()
    tab.wait_for_selector(".tallies")
    return [int(number) for number in tab.locator(".tallies dd").all_inner_texts()]


def download(tab):
    tab.goto("/import")
    with tab.expect_download() as started:
        tab.get_by_role("link", name="Download JSON Lines").click()
    return started.value.path().read_bytes()


def press(tab, key):
    with tab.expect_navigation():
        tab.keyboard.press(key)


@pytest.mark.fetching
def test_a_library_moves_in_is_tidied_and_moves_on_with_nothing_lost(
    installation, open_server, site, tmp_path
):
    tab = open_server(installation)
    assert upload(tab, browser_export(site)) == [40, 0, 0, 0]

    tab.fill("#search", "GRÖSSE")
    press(tab, "Enter")
    expect(tab.locator(".entry-title mark")).to_have_text(["Größe"])

    tab.goto("/tags")
    tab.get_by_role("button", name="Merge", exact=True).click()
    tab.wait_for_selector(".flash")
    expect(tab.locator(".tag-table a")).to_have_text(["gardens", "tea", "python"])

    tab.goto("/untagged")
    tab.get_by_role("button", name="Accept all confident ones").click()
    assert "Tagged 1 of 3" in tab.wait_for_selector(".flash").inner_text()
    for name in ("samovars", "engineering"):
        tab.wait_for_load_state()
        tab.keyboard.press("t")
        tab.keyboard.type(name)
        press(tab, "Enter")
    expect(tab.locator(".empty h2")).to_have_text("Nothing is untagged")

    entry = "Oolong tea leaves worth brewing twice"
    item = f"<item><title>{entry}</title><link>{site.url('/entry')}</link></item>"
    site.add("/news", f"<rss><channel><title>Tea news</title>{item}</channel></rss>")
    home = '<link rel="alternate" type="application/rss+xml" href="/news"><p>A blog.'
    tab.goto("/feeds")
    tab.fill("#url", site.add("/", home))
    press(tab, "Enter")
    expect(tab.locator("h1")).to_have_text("Tea news")
    tab.goto("/")
    expect(tab.get_by_role("link", name=entry)).to_be_visible()

    exported = download(tab)
    records = {record["title"]: record for record in map(json.loads, exported.splitlines())}
    assert len(records) == 40
    assert records["Brewing oolong tea leaves cold"]["tags"] == ["tea"]
    assert records["Suspension bridges"]["tags"] == ["engineering"]
    compost = [records["Compost"][name] for name in ("tags", "description", "added")]
    assert compost == [["gardens"], "Remark 36", "2023-11-14T22:13:56Z"]
    assert sum(record["unread"] for record in records.values()) == 20

    with Installation(tmp_path / "second") as empty:
        tab = open_server(empty)
        assert upload(tab, exported) == [40, 0, 0, 0]
        assert download(tab) == exported
