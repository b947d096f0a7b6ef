import pytest

from tests.support.pages import soup
from tests.support.processes import PASSWORD

PUBLIC = "https://marks.example:8443/lab"


@pytest.fixture
def environment(environment):
    return environment | {"FOLKMARK_PUBLIC_URL": "HTTPS://Marks.example:8443/lab/"}


@pytest.mark.parametrize("prefix", ["/lab", ""], ids=["proxy keeps it", "proxy strips it"])
def test_pages_and_the_api_work_under_a_public_prefix(app, member, prefix):
    ada = member("ada", password=PASSWORD)
    for number in range(2):
        ada.save(f"https://a.example/{number}")
    listed = ada.api.get(f"{prefix}/api/bookmarks/?limit=1").json
    assert listed["next"].startswith(f"{PUBLIC}/api/bookmarks/?")

    browser = app.test_client(use_cookies=False)
    assert browser.get(f"{prefix}/").location == "/lab/sign-in"
    form = browser.get(f"{prefix}/sign-in")
    cookie, *flags = form.headers["Set-Cookie"].split("; ")
    assert {"Secure", "Path=/lab"} <= set(flags)
    token = soup(form).find(attrs={"name": "csrf_token"})["value"]
    signed = browser.post(
        f"{prefix}/sign-in",
        data={"name": "ada", "password": PASSWORD, "csrf_token": token},
        headers={"Cookie": cookie, "Origin": "https://marks.example:8443"},
    )
    assert signed.location == "/lab/"
    cookie = signed.headers["Set-Cookie"].partition(";")[0]
    page = soup(browser.get(f"{prefix}/bookmarks", headers={"Cookie": cookie}))
    links = [tag.get(name, "") for tag in page() for name in ("href", "src", "action")]
    local = [link for link in links if link.startswith("/")]
    assert "/lab/settings" in local
    assert all(link.startswith("/lab/") for link in local)


def test_a_fault_logs_the_route_and_not_the_secret_in_its_path(app, caplog):
    app.after_request(lambda response: 1 / 0)
    secret = "0123456789abcdef"
    assert app.test_client().get(f"/join/{secret}").status_code == 500
    assert "/join/<secret> failed" in caplog.text
    assert secret not in caplog.text
