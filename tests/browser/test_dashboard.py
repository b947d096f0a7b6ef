import pytest
from playwright.sync_api import expect

from tests.support.browser import serious_findings, sign_in
from tests.support.readers import neighbourhood, read_about, recompute

PASSWORD = "a long enough password"


@pytest.fixture
def root(member):
    root = member("root", admin=True, password=PASSWORD)
    neighbourhood(member, root)
    return root


def tab_to(page, selector):
    for _ in range(120):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard does not reach {selector}")


def test_the_admin_recomputes_and_memberships_and_recommendations_change(page, member, run_jobs):
    root, cora, dev = member("root", admin=True), member("cora"), member("dev")
    # The first run sees tags that are only ever used apart.
    for number, tag in enumerate(["bread", "sourdough", "flour", "oven", "stars"]):
        root.save(f"https://own.example/{number}", tag, shared=True)
    read_about(dev, "sky", range(4))
    read_about(dev, "cycling", range(4))
    recompute(root.app)
    read_about(cora, "baking", range(20))
    sign_in(page, root)

    def dashboard():
        page.goto("/?method=competency")
        return [
            page.locator(each).all_text_contents()
            for each in (".map title", "#articles .entry-title")
        ]

    topics, articles = dashboard()
    page.goto("/admin")
    page.get_by_role("button", name="Recompute").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert dashboard() == [topics, articles]
    page.goto("/admin")
    run_jobs()
    expect(page.locator(".figures")).to_contain_text("33 shared bookmarks")
    new_topics, new_articles = dashboard()
    assert len(new_topics) < len(topics)
    # With baking now one topic, its reader has too few topics to count.
    assert articles[0].startswith("Baking")
    assert new_articles[0].startswith(("Sky", "Cycling"))


def test_the_keyboard_alone_signs_in_and_works_the_dashboard(page, root):
    keys, titles = page.keyboard, page.locator("#articles .entry-title")
    page.goto("/")
    expect(page.locator("#name")).to_be_focused()
    keys.type("root")
    keys.press("Tab")
    keys.type(PASSWORD + "\n")
    page.wait_for_url("/")
    tab_to(page, ".question [value=false]")
    with page.expect_navigation():
        keys.press("Enter")

    first = titles.first.text_content()
    tab_to(page, ".evidence summary")
    keys.press("Enter")
    expect(page.locator(".equation").first).to_be_visible()
    tab_to(page, "#articles [formaction]")
    keys.press("Enter")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    assert first not in [each["title"] for each in root.results("/api/recommendations/")]
    keys.press("Enter")
    expect(titles.first).to_have_text(first)
    assert root.results("/api/recommendations/")[0]["title"] == first
    keys.press("Shift+Tab")
    keys.press("Enter")
    expect(page.get_by_role("link", name="Add tags")).to_be_focused()
    assert [each["title"] for each in root.results("/api/bookmarks/", q="!unread")] == [first]

    tab_to(page, "[role=switch]")
    with page.expect_navigation():
        keys.press("Space")
    expect(page.get_by_role("switch")).to_be_checked()
    tab_to(page, "#d")
    keys.press("Home")
    by_effort = root.results("/api/recommendations/", method="competency", d=0, limit=10)
    expect(page.locator(".evidence").first).to_contain_text("with d = 0.0.")
    expect(titles).to_have_text([each["title"] for each in by_effort])

    tab_to(page, ".map a")
    with page.expect_navigation(url="/topics/*"):
        keys.press("Enter")
    keys.press("/")
    expect(page.locator("#search")).to_be_focused()
    expect(page.locator("#search")).to_have_value("")


def test_axe_finds_nothing_serious(page, root):
    page.goto("/sign-in")
    findings = {"/sign-in": serious_findings(page)}
    sign_in(page, root)
    page.goto("/")
    paths = [page.locator(".map a").first.get_attribute("href"), "/?method=competency", "/topics"]
    paths += ["/settings", "/settings/tokens", "/settings/account", "/admin", "/admin/users"]
    for path in [*paths, "/help/api"]:
        page.goto(path)
        page.evaluate("document.querySelector('main details')?.setAttribute('open', '')")
        findings[path] = serious_findings(page)
    assert {path: found for path, found in findings.items() if found} == {}


def test_awkward_text_stays_text_and_fits_a_phone(page, member):
    root, other = member("root", admin=True), member("W" * 64)
    script = "<img src=x onerror=alert(1)>"
    tags = ["W" * 128, "مرحبا", "<script>alert(1)</script>"]
    for number, title in enumerate(["W" * 500, "", "مرحبا بالعالم " * 30, script]):
        root.save(f"https://own.example/{number}/{'a' * 300}", *tags, title=title, shared=True)
        other.save(f"https://{'b' * 60}.example/{number}", *tags, title=title, shared=True)
    recompute(root.app)
    sign_in(page, root)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/")
    expect(page.locator("#articles")).to_contain_text(script)
    topic = page.locator(".map a").first.get_attribute("href")
    for path in ("/?method=competency", "/topics", topic, "/settings", "/admin/users", "/help/api"):
        page.goto(path)
        page.evaluate("document.querySelectorAll('main details').forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.locator("main img, main script").count() == 0
