"""Every route, tried signed out, as another user and as a non-admin."""

import pytest
from sqlalchemy import select

from folkmark.storage.database import db, execute
from tests.privacy.routes import SECRET, give_private_things, requests_for
from tests.support.pages import signed_in, visitor

pytestmark = pytest.mark.both_databases

OPEN_TO_ANYONE = {
    "/health",
    "/api/openapi.json",
    "/sign-in",
    "/manifest.webmanifest",
    "/static/folkmark.css",
    f"/join/{'0' * 40}",
    f"/atom/{'0' * 40}",
}


@pytest.fixture
def things(ada, run_jobs):
    things = give_private_things(ada)
    run_jobs()
    return things


def rows_of(app, user):
    tables = [table for table in db.metadata.sorted_tables if "user_id" in table.c]
    with app.app_context():
        return {
            table.name: sorted(map(str, execute(select(table).where(table.c.user_id == user.id))))
            for table in tables
        }


def send(client, method, path, things, **options):
    """With the owner's things in every field that forms have, too."""
    if path.startswith("/api/"):
        body = {"url": "https://a.example/", "name": "a", "title": "Taken"}
        return client.open(path, method=method, json=body, **options)
    form = {"id": things["bookmark_id"], "do": "delete", "url": "https://a.example/", "tags": "a"}
    if method == "GET":
        return client.get(path, query_string={"copy": things["bookmark_id"]}, **options)
    return client.post(path, data=form, **options)


def test_the_owner_sees_what_the_others_are_kept_from(app, ada, things):
    client, token = signed_in(ada), {"Authorization": f"Token {ada.token}"}
    reads = [path for _, method, path in requests_for(app, things) if method == "GET"]
    showing = [path for path in reads if SECRET.encode() in client.get(path, headers=token).data]
    assert len(showing) >= 20


def test_signed_out_only_a_few_routes_answer(app, ada, things):
    before = rows_of(app, ada.user)
    for _, method, path in requests_for(app, things):
        answer = send(visitor(app), method, path, things)
        assert SECRET.encode() not in answer.data, path
        if path not in OPEN_TO_ANYONE:
            to_sign_in = answer.status_code in (302, 303) and answer.location.startswith("/sign-in")
            assert to_sign_in or answer.status_code == 401, (method, path)
    assert rows_of(app, ada.user) == before


@pytest.mark.parametrize("admin", [False, True], ids=["member", "admin"])
def test_another_user_can_neither_see_nor_change_anything_private(app, member, ada, things, admin):
    other, before = member("other", admin=admin), rows_of(app, ada.user)
    for _, method, path in requests_for(app, things):
        for_admins = path.removeprefix("/api").startswith("/admin") or path.endswith("/name")
        if admin and for_admins and method != "GET":
            continue
        token = {"Authorization": f"Token {other.token}"}
        answer = send(signed_in(other), method, path, things, headers=token, follow_redirects=True)
        assert answer.status_code < 500 and SECRET.encode() not in answer.data, (method, path)
        assert admin or not for_admins or answer.status_code == 403, (method, path)
    assert rows_of(app, ada.user) == before


def test_no_page_takes_a_post_without_its_csrf_token_or_an_api_call_with_a_cookie(app, ada, things):
    before = rows_of(app, ada.user)["bookmarks"]
    for _, method, path in requests_for(app, things):
        if method != "GET":
            answer = signed_in(ada).open(path, method=method)
            assert answer.status_code == (401 if path.startswith("/api/") else 400), (method, path)
    assert rows_of(app, ada.user)["bookmarks"] == before
