"""A file read in a second process gives what it gives in this one."""

import pytest

from folkmark.cli import reading_ahead as module
from folkmark.errors import FolkmarkError
from folkmark.formats.reading import read_entries


@pytest.fixture(autouse=True)
def any_size(monkeypatch):
    monkeypatch.setattr(module, "_WORTH_A_PROCESS", 0)


def test_entries_and_skips_arrive_whole_and_in_order(tmp_path):
    path = tmp_path / "export"
    rows = [
        f'{{"url": "https://a.example/{n}", "tags": ["é"], "added": {n + 10**9}}}'
        for n in range(900)
    ]
    path.write_text("\n".join([*rows[:400], '{"title": "No address"}', *rows[400:]]), "utf-8")
    with module.reading_ahead(path) as entries:
        received = list(entries)
    assert len(received) == 901
    assert received == list(read_entries(path))


def test_a_refusal_arrives_with_its_cause(tmp_path):
    path = tmp_path / "export"
    path.write_text("Dear diary", "utf-8")
    with (
        module.reading_ahead(path) as entries,
        pytest.raises(FolkmarkError, match="not recognised"),
    ):
        list(entries)
