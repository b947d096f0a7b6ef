"""The pages on which a user finds, renames, merges and deletes tags."""

from flask import Blueprint, render_template, request, url_for
from werkzeug import Response

from folkmark import limits
from folkmark.discovery.merging import proposed_merges
from folkmark.errors import FolkmarkError, InvalidInputError
from folkmark.library import retagging
from folkmark.library.dismissals import set_merge_dismissed
from folkmark.library.tags import used_tags
from folkmark.web.access import me
from folkmark.web.actions import announce
from folkmark.web.forms import refused
from folkmark.web.parameters import one_of, paged_list, text, texts
from folkmark.web.returning import go_back, tell

blueprint = Blueprint("tags", __name__)

_PER_PAGE = 120
_COMPLETIONS = 8
_SORTS = {"uses": "Most used", "name": "A to Z", "rare": "Least used"}


@blueprint.get("/tags")
def index() -> str:
    sort = one_of("sort", _SORTS)
    tags = used_tags(me(), containing=text("q")[: limits.TAG_LENGTH + 1])
    if sort != "uses":
        tags.sort(key=lambda tag: (tag.uses if sort == "rare" else 0, tag.key))
    page = paged_list(tags, _PER_PAGE)
    return render_template(
        "library/tags.html", page=page, sort=sort, sorts=_SORTS, proposals=proposed_merges(me())
    )


@blueprint.post("/tags")
def change() -> Response:
    try:
        if not (names := texts("tag")):
            raise InvalidInputError("tag", "Select at least one tag first.")
        if "delete" in request.form:
            announce(retagging.delete_tags(me(), names))
        else:
            announce(retagging.merge_tags(me(), dict.fromkeys(names, text("name"))))
    except FolkmarkError as error:
        return refused(error, index)
    return go_back(url_for(".index"))


@blueprint.get("/tags/complete")
def complete() -> list[dict[str, object]]:
    found = used_tags(me(), containing=text("q")[: limits.TAG_LENGTH], limit=_COMPLETIONS)
    return [{"name": tag.name, "uses": tag.uses} for tag in found]


@blueprint.get("/tags/merges")
def merges() -> str:
    return render_template("library/merges.html", proposals=proposed_merges(me()))


@blueprint.post("/tags/merges")
def merge() -> Response:
    """Each pair is the tag to merge and the one to keep, around a comma, which no tag has."""
    pairs = [pair.partition(",") for pair in texts("only") or texts("pair")]
    try:
        if not pairs:
            raise InvalidInputError("pair", "Tick at least one pair of tags first.")
        announce(retagging.merge_tags(me(), {name: into for name, _, into in pairs}))
    except FolkmarkError as error:
        return refused(error, merges)
    return go_back(url_for(".merges"))


@blueprint.post("/tags/merges/dismiss")
def dismiss_merge() -> Response:
    one, _, other = text("only").partition(",")
    set_merge_dismissed(me(), one, other, True)
    tell(f"“{one}” and “{other}” stay apart.", undo=url_for(".undismiss_merge", only=text("only")))
    return go_back(url_for(".merges"))


@blueprint.post("/tags/merges/undismiss")
def undismiss_merge() -> Response:
    one, _, other = text("only").partition(",")
    set_merge_dismissed(me(), one, other, False)
    tell("The merge may be proposed again.")
    return go_back(url_for(".merges"))
