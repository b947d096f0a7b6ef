import json

import numpy as np
import pytest

from folkmark.learning.evaluation.report import Estimate, Table, bootstrap, mean_of


def test_the_interval_of_a_mean_is_about_two_standard_errors_wide():
    estimate = bootstrap([0, 1] * 200)
    assert estimate.value == 0.5
    assert (estimate.low, estimate.high) == pytest.approx((0.451, 0.549), abs=0.01)
    assert bootstrap([0, 1] * 200) == estimate


def test_a_statistic_gets_whole_rows():
    assert bootstrap([[1, 2], [3, 6]], lambda rows: np.divide(*rows.sum(axis=0))) == Estimate(
        0.5, 0.5, 0.5
    )


def test_independent_errors_add_in_quadrature():
    assert mean_of([Estimate(10, 7, 13), Estimate(20, 16, 24)]) == Estimate(15, 12.5, 17.5)


def test_a_table_prints_as_markdown_and_as_json():
    table = Table("Scores", note="A note.")
    table.set("a", "x", Estimate(0.5, 0.25, 0.75))
    table.set("long", "y", 1200)
    assert table.as_text().split("\n\n") == [
        "Scores",
        "| Method | x                    | y     |\n"
        "| ------ | -------------------- | ----- |\n"
        "| a      | 0.500 [0.250, 0.750] |       |\n"
        "| long   |                      | 1,200 |",
        "A note.",
    ]
    rows = json.loads(json.dumps(table.as_json()))["rows"]
    assert rows == {"a": {"x": {"value": 0.5, "low": 0.25, "high": 0.75}}, "long": {"y": 1200}}


def test_only_complete_rows_get_a_mean():
    table = Table("Scores")
    for row, column, value in (("a", "x", 1), ("a", "y", 3), ("b", "x", 1)):
        table.set(row, column, Estimate(value, value, value))
    table.add_mean()
    assert table.rows["a"]["Mean"].value == 2 and "Mean" not in table.rows["b"]
