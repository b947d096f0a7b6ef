"""Feeds and lists of feeds are read as plain text, and our own feed is valid."""

from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkmark.errors import InvalidInputError
from folkmark.formats.atom import write_atom
from folkmark.formats.entry import Entry
from folkmark.formats.feeds import Feed, FeedEntry, parse_feed
from folkmark.formats.opml import Subscription, read_opml
from tests.support.site import Site

URL = "https://tea.example/blog/feed"
WHEN = datetime(2024, 1, 2, 3, 4, 5, tzinfo=UTC)
RSS = """<?xml version="1.0" encoding="iso-8859-1"?><rss version="2.0"><channel>
<title>Thé &amp; cake</title><link>/</link>
<item><title>Sencha</title><link>sencha?a=1&amp;region=2</link><category>green</category>
<pubDate>Tue, 02 Jan 2024 05:04:05 +0200</pubDate>
<description><![CDATA[<p>Cool <b>water</b></p><script>x()</script><p>Short time]]></description>
</item><item><link>sencha?a=1&amp;region=2</link></item>
<item><link>javascript:x()</link></item><item><title>No link</title></item>
<item><title>Episode</title><enclosure url="https://tea.example/1.mp3"/></item>
</channel></rss>""".encode("latin-1")


def test_rss_gives_one_plain_entry_for_each_page():
    sencha = "https://tea.example/blog/sencha?a=1&region=2"
    assert parse_feed(RSS, URL) == Feed(
        "Thé & cake",
        "https://tea.example/",
        [
            FeedEntry(sencha, "Sencha", "Cool water Short time", ("green",), WHEN),
            FeedEntry("https://tea.example/1.mp3", "Episode", "", (), None),
        ],
    )


def test_a_huge_feed_gives_its_first_entries():
    items = "".join(f"<item><link>/{number}</link></item>" for number in range(20_000))
    entries = parse_feed(
        f'<rss version="2.0"><channel>{items}</channel></rss>'.encode(), URL
    ).entries
    assert 1000 < len(entries) < 20_000
    assert [e.url for e in entries] == [f"https://tea.example/{n}" for n in range(len(entries))]


def test_content_is_never_taken_for_an_address_or_a_file_name(tmp_path):
    (tmp_path / "feed").write_bytes(RSS)
    with Site() as site:
        for content in (site.add("/", RSS), str(tmp_path / "feed"), "<html><p>Tea", ""):
            with pytest.raises(InvalidInputError, match="not an RSS or Atom feed"):
                parse_feed(content.encode(), URL)
        assert site.requests == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("space", ["", "\n"])
def test_declared_entities_are_not_expanded(encoding, space):
    feed = (
        f'<?xml version="1.0" encoding="{encoding}"?>{space}<!DOCTYPE rss [{space}'
        f'<!ENTITY a "EXPANDED">{space}]><rss version="2.0"><channel><title>Tea &a;</title>'
        "</channel></rss>"
    )
    title = parse_feed(feed.encode(encoding), URL).title
    assert title.startswith("Tea")
    assert "EXPANDED" not in title


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(0, len(RSS)), st.sampled_from([b"&#99999999;", b"<![", b"&#0;"]) | st.binary())
def test_a_damaged_feed_gives_web_addresses_or_a_refusal(at, splice):
    try:
        feed = parse_feed(RSS[:at] + splice + RSS[at:], URL)
    except InvalidInputError as error:
        assert error.field == "url"
    else:
        assert all(entry.url.startswith(("http://", "https://")) for entry in feed.entries)


def test_our_feed_reads_back_without_notes_or_page_text():
    entry = Entry(URL, "<b>Tea</b>", "1 < 2", "PRIVATE", ("r&d",), added=WHEN, text="PRIVATE")
    content = write_atom("Mine", URL, [entry])
    expected = FeedEntry(URL, "<b>Tea</b>", "1 < 2", ("r&d",), WHEN)
    assert parse_feed(content, URL).entries == [expected]
    assert b"PRIVATE" not in content


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("\0\x0b\ud800\uffff<&")))
def test_our_feed_is_valid_xml_whatever_the_text(text):
    entry = Entry(text, text, text, tags=(text,), user=text)
    feed = ElementTree.fromstring(write_atom(text, text, [entry]))
    for element in (feed, feed.find("{*}entry")):
        assert all(len(element.findall(f"{{*}}{name}")) == 1 for name in ("id", "title", "updated"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_opml_gives_each_feed_once(encoding):
    opml = """<opml><head><title/></head><body><outline text="Folder">
    <outline text="Thé" xmlUrl="https://a.example/?a&region=1"/><outline text="No feed"/></outline>
    <outline title="B" xmlurl="feed://b.example/"/><outline xmlUrl="http://b.example/"/>"""
    assert read_opml(opml.encode(encoding)) == [
        Subscription("https://a.example/?a&region=1", "Thé"),
        Subscription("http://b.example/", "B"),
    ]


def test_a_long_opml_file_is_read_whole():
    outlines = "".join(f'<outline xmlUrl="https://a.example/{n}"/>' for n in range(5000))
    assert len(read_opml(f"<opml><body>{outlines}</body></opml>".encode())) == 5000


@pytest.mark.parametrize(("content", "cause"), [(b"", "not an OPML"), (b"<opml/>", "no feed")])
def test_opml_without_feeds_names_its_cause(content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read_opml(content)


@pytest.mark.parametrize("kind", ["application/rss+xml", "text/html"])
def test_a_charset_that_only_the_header_names_is_heeded(kind):
    content = '<rss version="2.0"><channel><title>Чай</title></channel></rss>'.encode("koi8-r")
    assert parse_feed(content, URL, f"{kind}; charset=KOI8-R").title == "Чай"


def test_a_link_for_replying_or_editing_is_not_an_entrys_page():
    entry = '<entry><link rel="edit" href="/edit"/><link rel="replies" href="/replies"/>{}</entry>'
    entries = entry.format("") + entry.format('<link rel="enclosure" href="/1.mp3"/>')
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'.encode()
    assert [each.url for each in parse_feed(feed, URL).entries] == ["https://tea.example/1.mp3"]
