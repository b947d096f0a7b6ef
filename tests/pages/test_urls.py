"""Which addresses are accepted, and which name one page."""

import pytest

from folkmark.errors import InvalidInputError
from folkmark.pages.urls import parse_address


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("https://a.example", "HTTPS://A.example:443/"),
        ("https://a.example/p", "https://a.example/p/?utm_medium=mail"),
        ("https://a.example/?x=1&y=2", "https://a.example/?y=2&x=1"),
        ("https://bücher.example/é", "https://xn--bcher-kva.example/%C3%A9"),
        ("https://a.example/?x=1", "about:reader?url=https%3A%2F%2Fa.example%2F%3Fx%3D1"),
    ],
)
def test_spellings_of_one_page_share_a_key(first, second):
    assert parse_address(first).key == parse_address(second).key


def test_distinct_pages_keep_distinct_keys():
    ends = ["", "?id=1", "?id=2", "#/route", "p", "P", "?a=1&a=2", "?a=2&a=1"]
    assert len({parse_address(f"https://a.example/{end}").key for end in ends}) == len(ends)


@pytest.mark.parametrize("url", ["https://my_notes.pages.example/", "http://shelf:8080/"])
def test_an_unusual_host_is_kept_as_entered(url):
    assert parse_address(f" {url}\n").url == url


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (" ", "Enter"),
        ("javascript:alert(1)", "must start with"),
        ("https://", "host name"),
        ("https://a.example:99999/", "port"),
        ("https://a.example/a\nb", "line break"),
        ("https://a.example/" + "x" * 9000, "longer"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_address_names_its_cause(url, cause):
    with pytest.raises(InvalidInputError, match=cause):
        parse_address(url)
