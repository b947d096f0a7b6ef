"""The data that is timed: the reference libraries as one, and generated communities."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from tests.support.reference import FOLDER

USER = "me"
"""Whose requests are timed."""
TEXT_WORDS = 600

Row = dict[str, Any]


def personal_rows() -> list[Row]:
    paths = sorted((FOLDER / "personal").glob("*.jsonl"))
    if not paths:
        raise SystemExit("Set FOLKMARK_REFERENCE_DATA to the folder that holds personal/.")
    return [json.loads(line) | {"user": USER} for path in paths for line in path.open("rb")]


def generated_rows(scale: float) -> Iterator[Row]:
    """At scale 1: 100,000 bookmarks of 1,000 users, a fifth with text, and seven tenths shared.

    Words are WordNet's nouns. Pages belong to topics, which have words and tags of their own, and
    everything is drawn from long-tailed distributions. One bookmark in a hundred is USER's at
    scale 1, and USER's library stays that size at any scale.
    """
    chance = np.random.default_rng(1)
    with (files("folkmark.learning") / "data" / "wordnet.npz").open("rb") as file:
        nouns = np.load(file)["nouns"].tobytes().decode().split("\n")
    words = chance.permutation(np.array([noun for noun in nouns if noun.isalpha()], object))
    saves, users, topics = int(100_000 * scale), int(1000 * scale), int(200 * scale**0.5)
    activity = chance.lognormal(0, 1.2, users)
    activity *= (saves - 1000) / activity[1:].sum()
    activity[0] = 1000
    interests = _skewed(chance, topics, (users, 8))
    saved: set[tuple[int, int]] = set()
    start = datetime(2022, 1, 1, tzinfo=UTC)
    for number, user in enumerate(
        chance.choice(users, saves, p=activity / activity.sum()).tolist()
    ):
        topic = int(interests[user, chance.integers(8)])
        page = topic + topics * int(_skewed(chance, saves // 20, 1)[0])
        while (user, page) in saved:
            page += topics
        saved.add((user, page))
        own = np.random.default_rng(page)
        local = 2000 + topic * 80
        about = words[(local + _skewed(own, 300, 14)) % len(words)]
        general = words[_skewed(own, len(words), 16)]
        row = {
            "user": f"user{user}" if user else USER,
            "url": f"https://{words[local + _skewed(own, 50, 1)[0]]}.example/{about[0]}/{page}",
            "title": " ".join([*about[:4], *general[:3]]).capitalize(),
            "description": " ".join([*about[4:10], *general[3:]]),
            "tags": chance.choice([*about[:6], general[0]], chance.integers(0, 6)).tolist(),
            "added": (start + timedelta(days=1800 * number / saves)).isoformat(),
            "shared": bool(chance.random() < 0.7),
        }
        if number % 5 == 0:
            text = [*_skewed(own, len(words), TEXT_WORDS - 150), *(local + _skewed(own, 300, 150))]
            row["text"] = " ".join(words[own.permutation(text) % len(words)])
        yield row


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def _skewed(chance: np.random.Generator, count: int, shape: Any) -> Any:
    """Numbers below `count` that follow Zipf's law."""
    return (count ** chance.random(shape)).astype(int) - 1
