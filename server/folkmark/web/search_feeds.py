"""Secret Atom feeds, each of which shows the newest matches of one search."""

from dataclasses import replace

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from folkmark.errors import NotFoundError
from folkmark.formats.atom import write_atom
from folkmark.library import tokens
from folkmark.library.exporting import as_entry
from folkmark.library.search.finding import find_bookmarks
from folkmark.library.users import user_names
from folkmark.web.access import me, public
from folkmark.web.listing import VIEWS, search_of
from folkmark.web.parameters import one_of, text
from folkmark.web.returning import secret_to_show, show_once, tell

blueprint = Blueprint("search_feeds", __name__)

_ENTRIES = 100
_SOURCES = {**VIEWS, "all": "Bookmarks", "shared": "Shared"}


@blueprint.get("/atom")
def index() -> str:
    feeds = tokens.list_tokens(me(), "feed")
    return render_template("library/search_feeds.html", feeds=feeds, shown=secret_to_show())


@blueprint.post("/atom")
def create() -> Response:
    query, view, reader = text("q").strip(), one_of("view", _SOURCES), text("reader")
    scope = {"query": query, "view": view, "reader": reader}
    # A search that cannot run is refused now, and not later in a feed reader.
    find_bookmarks(me(), search_of(me(), **scope), 0)
    source = f"Shared by {reader}" if view == "shared" and reader else _SOURCES[view]
    secret = tokens.create_token(me(), "feed", f"{source}: {query}" if query else source, scope)
    label = "Give this address to your feed reader. It is not shown again."
    return show_once(url_for(".index"), label, url_for(".atom", secret=secret, _external=True))


@blueprint.post("/atom/<int:token_id>/revoke")
def revoke(token_id: int) -> Response:
    tokens.revoke_token(me(), token_id)
    tell("The feed's address no longer works.")
    return redirect(url_for(".index"), 303)


@blueprint.get("/atom/<secret>")
@public
def atom(secret: str) -> Response:
    holder = tokens.holder_of(secret, "feed")
    if holder is None:
        raise NotFoundError("There is no such feed. Its owner may have revoked it.")
    found = find_bookmarks(holder.user, search_of(holder.user, **holder.scope), _ENTRIES).bookmarks
    names = user_names({bookmark.user_id for bookmark in found})
    entries = (replace(as_entry(bookmark), user=names[bookmark.user_id]) for bookmark in found)
    response = Response(
        write_atom(holder.label, request.base_url, entries),
        mimetype="application/atom+xml",
        headers={"Cache-Control": "private, no-cache", "X-Robots-Tag": "noindex"},
    )
    response.add_etag()
    return response.make_conditional(request)
