"""Every feature as one request, or the few that a user waits for, through the API or a page."""

import json
import re
import uuid
from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple

from benchmarks.speed.timing import Client
from tests.support.processes import wait_for
from tests.support.site import Site


class Feature(NamedTuple):
    name: str
    work: Callable[[int], object]
    """Takes the round's number."""
    before: Callable[[int], object] = lambda turn: None
    """Not timed."""
    heavy: bool = False
    """Timed in three rounds only."""


def article(title: str, text: str) -> str:
    """A page of some 1,000 words with a site's furniture around it."""
    menu = "".join(f'<li><a href="/{n}">Section {n}</a>' for n in range(150))
    words = (text.split() * 1000)[:1000]
    body = "".join(f"<p>{' '.join(words[n : n + 100])} {n}.</p>" for n in range(0, 1000, 100))
    return f"<title>{title}</title><nav><ul>{menu}</ul></nav><article>{body}</article>"


def features(client: Client, sample: list[dict[str, Any]]) -> list[Feature]:
    """`sample` holds one of the user's bookmarks, as the API gives it, for each round."""
    words = [max(re.findall(r"[^\W\d_]+", row["title"]) or ["web"], key=len) for row in sample]
    tags = [(row["tag_names"] or ["none"])[0] for row in sample]
    topic = client.read("/api/clusters/")["results"][0]["id"]
    made: list[int] = []

    def about(turn: int) -> dict[str, str]:
        row = sample[turn]
        url = f"https://new.example/{uuid.uuid4()}"
        return {"url": url, "title": row["title"][:500], "description": row["description"]}

    def page(turn: int) -> dict[str, str]:
        text = " ".join(f"{row['title']} {row['description']}" for row in sample[turn:] + sample)
        return about(turn) | {"html": article(words[turn], text)}

    def save(turn: int, **more: Any) -> None:
        fields = about(turn) | {"tag_names": [tags[turn], tags[turn - 1]], "shared": True} | more
        made.append(json.loads(client.post("/api/bookmarks/?disable_scraping", **fields))["id"])

    def suggest(turn: int, **more: Any) -> object:
        return client.post("/api/suggestions/", **about(turn) | more)

    def get(path: str, **query: object) -> Callable[[int], object]:
        return lambda turn: client.get(path, **query)

    def search(path: str, query: Callable[[int], str]) -> Callable[[int], object]:
        return lambda turn: client.get(path, q=query(turn))

    def untagged(turn: int) -> None:
        save(turn, tag_names=[])

    def tag_untagged(turn: int) -> None:
        client.submit("/untagged", id=made[-1], tags=tags[turn])
        client.get("/untagged")

    def merge(turn: int) -> None:
        client.submit("/tags", tag=tags[turn], name=f"{tags[turn]}s")
        tags[:] = [f"{tag}s" if tag == tags[turn] else tag for tag in tags]

    def bulk(turn: int) -> object:
        return client.submit("/bookmarks/actions", do="tag", tags=f"all{turn}", everything=1, q="")

    api = "/api/bookmarks/"
    return [
        Feature("API: list 100", get(api)),
        Feature("API: search for a word", search(api, lambda n: words[n])),
        Feature("API: filter by a tag", search(api, lambda n: f"#{tags[n]}")),
        Feature("API: list shared", get(f"{api}shared/")),
        Feature("API: search shared", search(f"{api}shared/", lambda n: words[n])),
        Feature("API: list tags", get("/api/tags/", limit=5000)),
        Feature("API: look up a page", lambda n: client.get(f"{api}lookup/", url=sample[n]["url"])),
        Feature("API: save", save),
        Feature("API: save with the page", lambda n: save(n, **page(n))),
        Feature("API: edit", lambda n: client.post(f"{api}{made[n]}/", "PATCH", title=words[n])),
        Feature("API: delete", lambda n: client.send("DELETE", f"{api}{made.pop()}/")),
        Feature("API: suggest", suggest),
        Feature("API: suggest, straight after a save", suggest, save),
        Feature("API: suggest from the page", lambda n: suggest(n, **page(n))),
        Feature("API: suggest by `cf-text`", lambda n: suggest(n, method="cf-text")),
        Feature("API: recommend", get("/api/recommendations/")),
        Feature("API: recommend, straight after a save", get("/api/recommendations/"), save),
        Feature(
            "API: recommend by `competency`", get("/api/recommendations/", method="competency")
        ),
        Feature("API: all clusters", get("/api/clusters/")),
        Feature("Page: dashboard", get("/")),
        Feature("Page: dashboard, straight after a save", get("/"), save),
        Feature("Page: bookmarks", get("/bookmarks")),
        Feature("Page: ranked search", search("/bookmarks", lambda n: words[n])),
        Feature("Page: reader view", lambda n: client.get(f"/bookmarks/{sample[n]['id']}")),
        Feature("Page: save form", lambda n: client.get("/bookmarks/new", **about(n))),
        Feature("Page: topics", get("/topics")),
        Feature("Page: one topic", get(f"/topics/{topic}")),
        Feature("Page: shared", get("/shared")),
        Feature("Page: feeds", get("/feeds")),
        Feature("Page: tags, straight after a save", get("/tags"), save),
        Feature("Page: merge a tag", merge, heavy=True),
        Feature("Page: tag one in the queue, show the next", tag_untagged, untagged),
        Feature("Page: export JSON Lines", get("/export", format="jsonl"), heavy=True),
        Feature("Page: tag the whole library", bulk, heavy=True),
    ]


def following(client: Client, site: Site, sample: list[dict[str, Any]]) -> list[Feature]:
    """Each feed has 50 entries with a category."""

    def follow(turn: int) -> None:
        items = "".join(
            f"<item><title>{escape(row['title'])}</title><link>https://blog.example/{turn}/{n}</link>"
            f"<category>{escape(''.join(row['tag_names'][:1]))}</category></item>"
            for n, row in enumerate((sample * 50)[:50])
        )
        feed = f'<rss version="2.0"><channel><title>Feed {turn}</title>{items}</channel></rss>'
        client.submit("/feeds", url=site.add(f"/feed{turn}", feed))

    return [
        Feature("Page: follow a feed", follow, heavy=True),
        Feature("Page: dashboard with feeds", lambda turn: client.get("/")),
    ]


def upload(client: Client, content: bytes) -> None:
    """Import through the page, and wait for the report."""
    head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="export"\r\n\r\n'
    client.send(
        "POST", "/import", head + content + b"\r\n--cut--\r\n", "multipart/form-data; boundary=cut"
    )
    job = f"/api/jobs/{client.location.rpartition('/')[2]}/"
    wait_for(lambda: client.read(job)["finished"], 3600)
    assert client.read(job)["result"]["added"]
