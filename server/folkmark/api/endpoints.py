"""Declares endpoints: who may call each, and the types that check its input and describe it."""

import json
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar, get_type_hints

import orjson
from flask import Blueprint, Response, current_app, request
from pydantic import BaseModel, ValidationError
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from folkmark import limits
from folkmark.api.problems import Problem
from folkmark.errors import TooManyAttemptsError
from folkmark.library.drafts import storable
from folkmark.library.tokens import holder_of
from folkmark.library.users import User

View = TypeVar("View", bound=Callable[..., Any])
Access = Literal["anyone", "member", "admin"]

blueprint = Blueprint("api", __name__)

_WIRE_NAMES = {"tags": "tag_names", "added": "date_added", "modified": "date_modified"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_HALF_A_CHARACTER = "U+{:04X} is half of a surrogate pair. Was this text cut inside a character?"


@dataclass(frozen=True)
class Endpoint:
    """A view may take `user`, `query` and `body`, and its path's variables, by those names."""

    method: str
    path: str
    status: int
    access: Access
    view: Callable[..., Any]
    types: dict[str, Any]

    def __call__(self, **arguments: Any) -> Response:
        if self.access != "anyone":
            arguments["user"] = _caller(self.access)
        try:
            if query := self.types.get("query"):
                given = {name: value for name, value in request.args.items() if value}
                present = {name: True for name in query.switches if name in request.args}
                arguments["query"] = query.model_validate(given | present)
            if body := self.types.get("body"):
                arguments["body"] = body.model_validate_json(request.get_data())
        except ValidationError as error:
            return as_json(_by_field(error), 400)
        return as_json(self.view(**arguments), self.status)


ENDPOINTS: list[Endpoint] = []


def endpoint(
    method: str, path: str, status: int = 200, access: Access = "member"
) -> Callable[[View], View]:
    def declare(view: View) -> View:
        declared = Endpoint(method, path, status, access, view, get_type_hints(view))
        ENDPOINTS.append(declared)
        blueprint.add_url_rule(path, view.__name__, declared.__call__, methods=[method])
        return view

    return declare


def as_json(value: object, status: int = 200) -> Response:
    if status == 204:
        response = Response(status=status)
        del response.headers["Content-Type"]
        return response
    return Response(orjson.dumps(value, option=orjson.OPT_UTC_Z), status, None, "application/json")


def problem_response(problem: Problem) -> Response:
    body: dict[str, object] = {"detail": problem.message}
    if field := problem.field:
        own_name = request.endpoint == "api.suggest"
        body = {field if own_name else _WIRE_NAMES.get(field, field): [problem.message]}
    response = as_json(body, problem.status)
    response.headers.extend(problem.headers)
    return response


def _caller(access: Access) -> User:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() not in ("token", "bearer") or not secret.strip():
        raise _unauthorized("Send an API token in the header “Authorization: Token KEY”.")
    holder = holder_of(secret.strip(), "api")
    if holder is None:
        raise _unauthorized("This API token is unknown or was revoked.")
    _count_request(holder.user)
    if access == "admin" and not holder.user.is_admin:
        raise Forbidden("Only an admin may do this.")
    return holder.user


def _unauthorized(message: str) -> Unauthorized:
    return Unauthorized(message, www_authenticate=_TokenChallenge("Token"))


class _TokenChallenge(WWWAuthenticate):
    def to_header(self) -> str:
        """Werkzeug would add a space."""
        return "Token"


def _count_request(user: User) -> None:
    """Each process counts for itself, within each minute of the clock."""
    minute, second = divmod(int(time.time()), 60)
    counted: tuple[int, Counter[int]] | None = current_app.extensions.get("folkmark.rates")
    if counted is None or counted[0] != minute:
        counted = current_app.extensions["folkmark.rates"] = minute, Counter()
    counted[1][user.id] += 1
    if counted[1][user.id] > limits.API_REQUESTS_PER_MINUTE:
        message = f"The limit is {limits.API_REQUESTS_PER_MINUTE:,} requests a minute."
        raise TooManyAttemptsError(message, 60 - second)


def _by_field(error: ValidationError) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for problem in error.errors(include_url=False, include_input=False):
        if not problem["loc"]:
            return _with_surrogates() or {
                "detail": f"The body must be a JSON object. {problem['msg']}."
            }
        fields.setdefault(str(problem["loc"][0]), []).append(f"{problem['msg']}.")
    return fields


def _with_surrogates() -> dict[str, Any]:
    """Pydantic takes half a surrogate pair for broken JSON. Python's parser can tell its field."""
    with suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(request.get_data()), dict):
            return {
                storable(name): [_HALF_A_CHARACTER.format(ord(half[0]))]
                for name, value in body.items()
                if (half := _SURROGATE.search(json.dumps([name, value], ensure_ascii=False)))
            }
    return {}


class Query(BaseModel):
    """The parameters after the question mark. An empty one counts as not given."""

    switches: ClassVar[tuple[str, ...]] = ()
    """Those that are true by being there, with or without a value."""
