"""Shows a form again, with what was typed, when it is refused."""

from collections.abc import Callable

from flask import Response, g

from folkmark.api.problems import describe
from folkmark.errors import FolkmarkError


def refused(error: FolkmarkError, page: Callable[[], str]) -> Response:
    """The page, whose field of the error's name shows it. Otherwise the page's top does."""
    g.problem = problem = describe(error)
    return Response(page(), problem.status, problem.headers)
