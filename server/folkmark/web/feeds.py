"""The pages on which a user follows feeds and sees their entries."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from folkmark.errors import FolkmarkError
from folkmark.formats.opml import Subscription, write_opml
from folkmark.jobs import following
from folkmark.library import feeds
from folkmark.library.bookmarks import own_bookmarks_by_key
from folkmark.storage.database import current_settings
from folkmark.web.access import me
from folkmark.web.forms import refused
from folkmark.web.parameters import text, uploaded_file
from folkmark.web.returning import tell
from folkmark.wording import counted

blueprint = Blueprint("feeds", __name__)

_ENTRIES = 40


@blueprint.get("/feeds")
def index() -> str:
    return _page()


@blueprint.get("/feeds/<int:feed_id>")
def show(feed_id: int) -> str:
    return _page(feeds.get_feed(me(), feed_id))


@blueprint.post("/feeds")
def follow() -> Response:
    try:
        feed = following.follow(me(), text("url"))
    except FolkmarkError as error:
        return refused(error, index)
    tell(f"You follow “{feed.title}”. Its entries are now ranked among your recommendations.")
    return redirect(url_for(".show", feed_id=feed.id), 303)


@blueprint.get("/feeds/opml")
def export_opml() -> Response:
    content = write_opml(Subscription(feed.url, feed.title) for feed in feeds.list_feeds(me()))
    download = {"Content-Disposition": "attachment; filename=folkmark-feeds.opml"}
    return Response(content, mimetype="text/x-opml", headers=download)


@blueprint.post("/feeds/opml")
def follow_opml() -> str | Response:
    try:
        report = following.follow_opml(me(), uploaded_file().read())
    except FolkmarkError as error:
        return refused(error, index)
    known = f" You followed {report.known:,} already." if report.known else ""
    tell(f"Added {counted(report.added, 'feed')}.{known}")
    # The reasons for skipping would not fit into the cookie that carries a message.
    return _page(skipped=report.skipped) if report.skipped else redirect(url_for(".index"), 303)


@blueprint.post("/feeds/<int:feed_id>/unfollow")
def unfollow(feed_id: int) -> Response:
    feed = feeds.get_feed(me(), feed_id)
    feeds.remove_feed(me(), feed.id)
    tell(f"You no longer follow “{feed.title}”.")
    return redirect(url_for(".index"), 303)


def _page(feed: feeds.Feed | None = None, skipped: list[tuple[str, str]] | None = None) -> str:
    user, fetching = me(), current_settings().fetch
    entries = feeds.newest_entries(user, _ENTRIES, feed.id if feed else None)
    return render_template(
        "library/feeds.html",
        feed=feed,
        feeds=feeds.list_feeds(user),
        entries=entries,
        saved=own_bookmarks_by_key(user, [entry.url_key for entry in entries]),
        offered=feeds.offered_feeds(user) if fetching and not feed else [],
        skipped=skipped,
        fetching=fetching,
    )
