"""The page of deleted bookmarks and of recent changes that can be undone."""

from functools import partial

from flask import Blueprint, render_template, url_for
from werkzeug import Response

from folkmark.library import trash
from folkmark.library.actions import recent_actions
from folkmark.web.access import me
from folkmark.web.listing import PER_PAGE
from folkmark.web.parameters import paged, whole_numbers
from folkmark.web.returning import go_back, tell
from folkmark.wording import counted

blueprint = Blueprint("trash", __name__)


@blueprint.get("/trash")
def index() -> str:
    return render_template(
        "library/trash.html",
        page=paged(partial(trash.list_trash, me()), PER_PAGE),
        actions=recent_actions(me()),
        days=trash.KEPT_FOR.days,
    )


@blueprint.post("/trash/restore")
def restore() -> Response:
    if count := trash.restore_bookmarks(me(), whole_numbers("id")):
        tell(f"Restored {counted(count, 'bookmark')}.")
    else:
        tell("This is no longer in the trash.", error=True)
    return go_back(url_for(".index"))


@blueprint.post("/trash/empty")
def empty() -> Response:
    trash.empty_trash(me())
    tell("The trash is empty.")
    return go_back(url_for(".index"))
