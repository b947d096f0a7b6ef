import pytest

from folkmark.errors import InvalidInputError
from folkmark.jobs.following import follow, follow_opml
from folkmark.library import feeds

pytestmark = [pytest.mark.both_databases, pytest.mark.fetching]

RSS = {"Content-Type": "application/rss+xml"}


def rss(site, *titles):
    items = "".join(
        f"<item><title>{t}</title><link>{site.url('/' + t)}</link></item>" for t in titles
    )
    return f'<rss version="2.0"><channel><title>Tea notes</title>{items}</channel></rss>'


@pytest.fixture(autouse=True)
def context(app):
    with app.app_context():
        yield


def titles(member):
    return sorted(entry.title for entry in feeds.newest_entries(member.user, 100))


def test_a_feed_is_found_by_its_address_by_a_link_or_in_a_usual_place(ada, site):
    direct = site.add("/direct", rss(site, "one"), headers=RSS)
    linked = site.add("/linked", rss(site, "two"), headers=RSS)
    usual = site.add("/atom.xml", rss(site, "three"), headers=RSS)
    link = '<link rel="alternate" type="application/rss+xml" href="/linked">'
    typed = (direct, site.add("/blog", f"<title>Blog</title>{link}"), site.add("/", "<p>Home"))
    assert [follow(ada.user, address).url for address in typed] == [direct, linked, usual]
    follow(ada.user, direct)
    assert titles(ada) == ["one", "three", "two"]


def test_a_site_without_a_feed_is_refused_with_the_cause(ada, site):
    with pytest.raises(InvalidInputError, match="No feed was found"):
        follow(ada.user, site.add("/", "<p>Home"))
    with pytest.raises(InvalidInputError, match="HTTP 404"):
        follow(ada.user, site.url("/missing"))
    assert feeds.list_feeds(ada.user) == []


def test_opml_feeds_are_read_in_the_background_one_at_a_time(ada, site, clock, run_fetches):
    urls = [site.add(f"/{name}.xml", rss(site, name), headers=RSS) for name in ("one", "two")]
    outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in (*urls, "ftp://feeds.example/"))
    opml = f'<opml version="2.0"><body>{outlines}</body></opml>'.encode()
    assert follow_opml(ada.user, opml)[:2] == (2, 0)
    assert follow_opml(ada.user, opml)[:2] == (0, 2)
    assert site.requests == []
    for _ in urls:
        assert run_fetches() == 1
        clock(seconds=2)
    assert titles(ada) == ["one", "two"]


def test_a_feed_is_asked_hourly_for_what_changed(ada, site, clock, run_fetches):
    date = "Fri, 01 Jan 2021 00:00:00 GMT"
    headers = RSS | {"ETag": '"1"', "Last-Modified": date}
    follow(ada.user, site.add("/feed", rss(site, "one"), headers=headers))
    clock(minutes=59)
    assert run_fetches() == 0
    for _ in range(2):
        clock(hours=1)
        assert run_fetches() == 1
        asked = site.requests[-1].headers
        assert (asked["If-None-Match"], asked["If-Modified-Since"]) == ('"1"', date)
    site.add("/feed", rss(site, "two", "one"), headers=RSS | {"ETag": '"2"'})
    clock(hours=1)
    run_fetches()
    assert titles(ada) == ["one", "two"]


def test_each_failure_doubles_the_wait_until_a_success(ada, site, clock, run_fetches):
    feed = follow(ada.user, site.add("/feed", rss(site, "one"), headers=RSS))
    site.add("/feed", status=500)
    for hours in (1, 1, 2, 4, 8, 16, 32, 48, 48):
        clock(hours=hours, minutes=-1)
        assert run_fetches() == 0
        clock(minutes=1)
        assert run_fetches() == 1
    assert "HTTP 500" in feeds.get_feed(ada.user, feed.id).error
    site.add("/feed", rss(site, "one"), headers=RSS)
    clock(hours=48)
    run_fetches()
    feed = feeds.get_feed(ada.user, feed.id)
    assert (feed.failures, feed.error, titles(ada)) == (0, "", ["one"])


def test_a_feed_waits_as_long_as_its_site_asks(ada, site, clock, run_fetches):
    follow(ada.user, site.add("/feed", rss(site, "one"), headers=RSS))
    site.add("/feed", status=429, headers={"Retry-After": 5 * 3600})
    for hours, fetches in ((1, 1), (4, 0), (1, 1)):
        clock(hours=hours)
        assert run_fetches() == fetches


def test_a_fault_in_the_parser_is_named_on_the_feed(ada, site, clock, run_fetches, monkeypatch):
    feed = follow(ada.user, site.add("/feed", rss(site, "one"), headers=RSS))
    monkeypatch.setattr("folkmark.formats.feeds.parse_feed", lambda *_: 1 / 0)
    clock(hours=1)
    run_fetches()
    assert "could not be read" in feeds.get_feed(ada.user, feed.id).error


def test_entries_without_categories_get_their_tags_in_the_background(
    ada, site, clock, run_fetches, run_jobs
):
    def tags():
        return {entry.title: entry.tags for entry in feeds.newest_entries(ada.user, 100)}

    for number in range(12):
        ada.save(f"https://tea.example/{number}", "tea", title=f"Brewing tea {number}")
    filed = f"<item><title>Filed</title><link>{site.url('/')}</link><category>a</category></item>"
    first = rss(site, "Brewing-tea").replace("<item>", f"{filed}<item>")
    follow(ada.user, site.add("/feed", first, headers=RSS))
    assert tags() == {"Filed": ["a"], "Brewing-tea": []}
    run_jobs()
    assert tags() == {"Filed": ["a"], "Brewing-tea": ["tea"]}
    site.add("/feed", rss(site, "More-tea"), headers=RSS)
    clock(hours=1)
    run_fetches()
    assert tags()["More-tea"] == ["tea"]
    assert feeds.entries_awaiting_tags(ada.user) == []


def test_a_consent_page_does_not_hide_the_feed_in_a_usual_place(ada, site):
    usual = site.add("/feed", rss(site, "one"), headers=RSS)
    wall = site.add("/", "<title>Before you continue</title><p>We use cookies.")
    assert follow(ada.user, wall).url == usual
