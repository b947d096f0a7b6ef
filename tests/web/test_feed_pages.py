from io import BytesIO

import pytest

from folkmark.jobs.following import refresh_next
from folkmark.library.feeds import add_feed, list_feeds
from tests.support.pages import signed_in, soup

HOME = '<title>Blog</title><link rel="alternate" type="application/rss+xml" href="/news"><p>Hello.'


def follow(client, url):
    return soup(client.post("/feeds", data={"url": url}, follow_redirects=True))


def import_opml(client, *urls):
    outlines = "".join(f'<outline text="Feed" xmlUrl="{url}"/>' for url in urls)
    file = BytesIO(f"<opml><body>{outlines}</body></opml>".encode())
    return soup(client.post("/feeds/opml", data={"file": (file, "a.opml")}, follow_redirects=True))


@pytest.mark.fetching
def test_an_offered_feed_is_followed_read_and_unfollowed(ada, ben, site):
    item = f"<item><title>First flush</title><link>{site.url('/1')}</link></item>"
    site.add("/news", f"<rss><channel><title>Tea news</title>{item}</channel></rss>")
    ada.save(site.add("/", HOME), html=HOME)
    client = signed_in(ada)
    assert client.page("/feeds").select_one("aside [name=url]")["value"] == site.url("/news")
    page = follow(client, site.url("/"))
    assert (page.h1.text, page.select_one(".entry-title").text) == ("Tea news", "First flush")
    form = client.page(page.select_one("[data-key=s]")["href"])
    assert form.select_one("#url")["value"] == site.url("/1")
    assert not client.page("/feeds").select("aside [name=url]")

    unfollow = page.select_one(".page-head form")["action"]
    assert signed_in(ben).post(unfollow).status_code == 404
    assert "Tea news" not in signed_in(ben).page("/feeds").text
    client.post(unfollow)
    assert "You follow no feeds" in client.page("/feeds").text


@pytest.mark.fetching
def test_a_site_without_a_feed_is_refused_with_the_address_kept(ada, site):
    page = follow(signed_in(ada), site.add("/", "<p>No feed."))
    assert "No feed was found" in page.select_one("#url-error").text
    assert page.select_one("#url")["value"] == site.url("/")


@pytest.mark.fetching
def test_opml_names_what_it_skips_and_a_failing_feed_shows_its_cause(app, ada, site):
    client = signed_in(ada)
    page = import_opml(client, site.url("/missing"), "gopher://a.example/")
    assert "Added 1 feed." in page.select_one(".flash").text
    assert "gopher://a.example/: The address must start" in page.select_one(".error").text
    assert "Waiting" in page.select_one(".followed").text
    with app.app_context():
        assert refresh_next()
    link = client.page("/feeds").select_one(".followed a")
    assert "Failing" in link.text
    assert "404" in client.page(link["href"]).select_one(".error").text


def test_the_page_says_when_fetching_is_off(ada):
    client = signed_in(ada)
    assert not client.page("/feeds").select("#url")
    assert "turned off" in follow(client, "https://a.example/").select_one(".error").text


def test_followed_feeds_move_to_another_account_as_opml(app, ada, ben):
    with app.app_context():
        add_feed(ada.user, "https://a.example/feed?a=1&b=2", 'Tea & "cakes" <3')
    exported = signed_in(ada).get("/feeds/opml").data
    signed_in(ben).post("/feeds/opml", data={"file": (BytesIO(exported), "feeds.opml")})
    with app.app_context():
        moved = [(feed.url, feed.title) for feed in list_feeds(ben.user)]
    assert moved == [("https://a.example/feed?a=1&b=2", 'Tea & "cakes" <3')]
