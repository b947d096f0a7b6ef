"""Small exports for tests of importing, recomputing and restoring."""

import json

TOPICS = (
    ("tea", "oolong", "teapot"),
    ("python", "compiler", "debugging"),
    ("hiking", "tent", "map"),
)


def export_text(count, **fields):
    """JSON Lines of `count` bookmarks on three topics, saved by six readers."""
    rows = (
        {
            "url": f"https://pages.example/{number}",
            "user": f"reader{number // 3 % 6}",
            "title": f"Notes on {TOPICS[number % 3][0]}, part {number}",
            "tags": TOPICS[number % 3],
            **fields,
        }
        for number in range(count)
    )
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def write_export(path, count, **fields):
    path.write_text(export_text(count, **fields), encoding="utf-8")
    return path
