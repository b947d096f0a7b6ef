"""How tags are spelled for their owner and for other members."""

import pytest

from folkmark.storage.database import db
from tests.support.pages import counting_queries, signed_in


@pytest.mark.both_databases
def test_others_tags_are_in_lower_case_with_all_their_letters_and_own_ones_as_typed(ada, ben):
    ben.save("https://a.example/", "Größe", "ΣΟΦΟΣ", "CSS", "Rust", shared=True)
    ben.save("https://b.example/", "Straße")
    ada.save("https://c.example/", "RUST", "strasse", shared=True)
    expected = {"größe", "σοφος", "css", "RUST", "strasse"}
    clusters = ada.results("/api/clusters/")
    assert {tag for cluster in clusters for tag in cluster["tags"]} == expected
    pages = [signed_in(ada).page(f"/topics/{cluster['id']}") for cluster in clusters]
    assert {chip.text.split()[0] for page in pages for chip in page.select(".chip")} == expected


@pytest.mark.parametrize("path", ["/api/clusters/", "/api/recommendations/"])
def test_lost_letters_are_found_without_reading_each_members_row_of_a_tag(app, ada, ben, path):
    ben.save("https://a.example/", "css", shared=True)
    with counting_queries(app) as statements:
        ada.results(path)
    [lookup] = (each for each in statements if "EXISTS" in each and "FROM tags" in each)
    with app.app_context(), db.engine.connect() as link:
        plan = link.exec_driver_sql(f"EXPLAIN QUERY PLAN {lookup}", ("css",) * lookup.count("?"))
        assert "tags_oddly_spelled" in str(plan.all())
