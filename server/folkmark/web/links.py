"""The page of the dead-link check."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from folkmark.jobs.intake import save_page
from folkmark.jobs.queue import wake
from folkmark.library import links
from folkmark.library.bookmarks import get_bookmark
from folkmark.library.copies import with_text
from folkmark.library.drafts import Draft
from folkmark.library.fetch_queue import waiting_fetches
from folkmark.library.search.finding import Search, find_bookmarks
from folkmark.storage.database import current_settings
from folkmark.web.access import me
from folkmark.web.listing import list_bookmarks, search_of
from folkmark.web.parameters import one_of, text
from folkmark.web.returning import tell

blueprint = Blueprint("links", __name__)

_FAILURES = ("gone", "blocked", "down", "unreadable", "refused")


@blueprint.get("/links")
def index() -> str:
    counts = links.link_states(me())
    state = one_of("state", _FAILURES)
    if not text("state"):
        state = next((kind for kind in _FAILURES if kind in counts), state)
    found = list_bookmarks(me(), search_of(me(), f"!{state}", "all"), count_tags=False)
    return render_template(
        "library/links.html",
        counts=counts,
        state=state,
        found=found,
        kept=with_text(found.page.items),
        progress=_progress(sum(counts.values())),
        fetching=current_settings().fetch,
    )


@blueprint.get("/links/progress")
def poll() -> dict[str, object]:
    """Asked every second for hours, so it counts on an index and reads no bookmark."""
    return _progress(find_bookmarks(me(), Search(view="all"), 0).total)


@blueprint.post("/links")
def check() -> Response:
    links.check_links(me())
    wake("backlog")
    return redirect(url_for(".index"), 303)


@blueprint.post("/bookmarks/<int:bookmark_id>/fetch")
def fetch(bookmark_id: int) -> Response:
    links.require_fetching()
    draft = Draft(id=get_bookmark(me(), bookmark_id).id)
    bookmark = save_page(me(), draft, scraping="wait").bookmark
    if bookmark.link_state == "ok":
        tell("The page answered.")
    else:
        tell(bookmark.link_note or "The page is slow. It is fetched in the background.", error=True)
    return redirect(url_for("bookmarks.read", bookmark_id=bookmark.id), 303)


def _progress(total: int) -> dict[str, object]:
    """In the shape in which a job tells its progress bar."""
    waiting = waiting_fetches(me()) if current_settings().fetch else 0
    done = total - waiting
    words = f"Checked {done:,} of {total:,}"
    return {"ended": not waiting, "done": done, "total": total, "text": words}
