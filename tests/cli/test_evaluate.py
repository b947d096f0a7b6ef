import json
from typing import get_args

import click
import pytest
from click.testing import CliRunner

from folkmark.cli import main
from folkmark.learning.evaluation import feeds
from folkmark.learning.methods import ClusterMethod

COOK = ("bread flour", "wine cheese")
CODER = ("python django", "css grid")


@pytest.fixture(autouse=True)
def no_data_folder_is_made(tmp_path, monkeypatch):
    monkeypatch.setenv("FOLKMARK_DATA_DIR", str(tmp_path / "data"))
    yield
    assert not (tmp_path / "data").exists()


def write(path, topics, size=60, readers=1):
    rows = (
        {
            "url": f"https://{path.stem}{(n * 7 + reader * 4) % (size * 2)}.example/",
            "user": f"reader{reader}",
            "title": f"About {topics[n % 2]}",
            "tags": topics[n % 2].split(),
            "added": f"2020-01-01T{n // 60:02}:{n % 60:02}:00Z",
        }
        for n in range(size)
        for reader in range(readers)
    )
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path


def run(*arguments):
    return CliRunner().invoke(main, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def first_table(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["tables"][0]["rows"]


def test_clusters_are_measured_for_every_method(tmp_path):
    rows = first_table("clusters", write(tmp_path / "coder.jsonl", CODER))
    assert tuple(rows) == get_args(ClusterMethod)
    assert rows["blend"]["coder"]["value"] == 0.5 > rows["resnik"]["coder"]["value"]


def test_one_method_prints_as_a_table_with_intervals(tmp_path):
    output = run("clusters", write(tmp_path / "coder.jsonl", CODER), "--method", "blend").stdout
    assert "| blend  | 0.500 [" in output and "resnik" not in output


def test_tags_are_measured_by_a_replay(tmp_path):
    rows = first_table("tags", write(tmp_path / "cook.jsonl", COOK), "--method", "neighbours")
    # Both tags are always found: precision is 2/5 and recall 1.
    assert rows["neighbours"]["cook"]["value"] == pytest.approx(4 / 7)


@pytest.mark.parametrize("options", [(), ("--time-cut",)])
def test_articles_are_measured_in_a_community(tmp_path, options):
    file = write(tmp_path / "club.jsonl", COOK, size=20, readers=6)
    rows = first_table("articles", file, "--method", "popular", *options)
    assert list(rows) == ["popular"] and 0 <= rows["popular"]["club"]["value"] <= 1


def test_feeds_mix_each_library_with_the_others(tmp_path):
    files = write(tmp_path / "cook.jsonl", COOK), write(tmp_path / "coder.jsonl", CODER)
    rows = first_table("feeds", *files)
    assert rows["interests"]["Mean"]["value"] > 0.9 > rows["newest"]["Mean"]["value"]


def test_every_feed_method_can_be_chosen():
    command = main.commands["evaluate"].commands["feeds"]
    (choice,) = (each.type for each in command.params if isinstance(each.type, click.Choice))
    assert list(choice.choices) == list(feeds.METHODS)


def test_a_bad_line_is_named_and_the_rest_is_measured(tmp_path):
    file = write(tmp_path / "coder.jsonl", CODER)
    file.write_bytes(file.read_bytes() + b'{"url": "ftp://a.example/"}\n')
    result = run("clusters", file, "--method", "blend", "--json")
    assert "coder: skipped 1, the first at line 61" in result.stderr
    assert json.loads(result.stdout)["tables"]


@pytest.mark.parametrize("kind", ["tags", "articles", "clusters", "feeds"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "bad.jsonl: The file is empty"),
        (b"\x00\xff words", "bad.jsonl: The format is not recognised"),
        (b'{"url": "https://a.example/"}\n', "Error: "),
    ],
)
def test_a_file_that_cannot_be_measured_gets_a_message(tmp_path, kind, content, message):
    (tmp_path / "bad.jsonl").write_bytes(content)
    result = run(kind, tmp_path / "bad.jsonl")
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--method", "resnik"), "'resnik' is not one of"),
        (("--paper", "--time-cut"), "not both"),
        (("--plots", "figures"), "--plots needs --paper"),
        (("missing.jsonl",), "does not exist"),
    ],
)
def test_wrong_arguments_are_explained(tmp_path, options, message):
    result = run("articles", write(tmp_path / "cook.jsonl", COOK), *options)
    assert result.exit_code == 2 and message in result.stderr
