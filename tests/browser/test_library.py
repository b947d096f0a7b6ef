import pytest
from playwright.sync_api import expect

from tests.support.browser import sign_in


def press(page, *keys):
    """The last key loads a page."""
    for key in keys[:-1]:
        page.keyboard.press(key)
    with page.expect_navigation():
        page.keyboard.press(keys[-1])


@pytest.fixture
def tea_drinker(page, ada):
    for number in range(4):
        ada.save(f"https://a.example/{number}", "tea", "oolong", title=f"Oolong tea {number}")
    sign_in(page, ada)
    return ada


def test_the_list_is_worked_by_keyboard_and_keeps_its_place(page, tea_drinker):
    page.goto("/bookmarks")
    press(page, "j", "j", "j", "k", "a")
    assert tea_drinker.search("", "/api/bookmarks/archived/") == ["https://a.example/2"]
    expect(page.locator(":focus")).to_have_text("Oolong tea 1")
    press(page, "d")
    expect(page.locator("[data-row]")).to_have_count(2)
    press(page, "z")
    expect(page.locator("[data-row]")).to_have_count(3)

    for key in ("x", "j", "x", "t"):
        page.keyboard.press(key)
    page.keyboard.type("jade")
    press(page, "Enter")
    assert tea_drinker.search("#jade") == ["https://a.example/1", "https://a.example/0"]
    page.keyboard.press("/")
    page.keyboard.type("tea 3")
    press(page, "Enter")
    press(page, "j", "e")
    expect(page.locator("#title")).to_have_value("Oolong tea 3")


def test_unticking_one_bookmark_ends_the_selection_of_all_matches(page, tea_drinker):
    page.goto("/bookmarks")
    page.keyboard.press("*")
    page.check("[name=everything]")
    page.uncheck("[name=id] >> nth=0")
    expect(page.locator("[data-selected]")).to_have_text("3 selected")
    with page.expect_navigation():
        page.click(".bulk [value=delete]")
    assert tea_drinker.search("") == ["https://a.example/3"]


@pytest.mark.fetching
def test_the_form_fills_the_title_adapts_its_suggestions_and_completes(page, ada, site):
    for number in range(4):
        ada.save(site.url(f"/{number}"), "tea", "oolong", "brewing", title="Oolong tea")
    sign_in(page, ada)
    page.goto("/bookmarks/new")
    page.keyboard.type(site.add("/new", "<title>Oolong tea from Taiwan</title><p>Leaves."))
    page.focus("#tags")
    expect(page.locator("#title")).to_have_value("Oolong tea from Taiwan", timeout=60_000)
    expect(page.locator("#tags")).to_have_value("")
    page.click(".suggestion:has([value=oolong])")
    expect(page.locator(".suggestion [value=oolong]")).to_have_count(0)
    page.press("#tags", "End")
    page.keyboard.type("bre")
    page.wait_for_selector(".completions li")
    press(page, "ArrowDown", "Enter", "Enter")
    assert sorted(ada.results("/api/bookmarks/")[0]["tag_names"]) == ["brewing", "oolong"]


def test_the_form_warns_of_a_saved_address_and_closes_its_popup(page, tea_drinker):
    page.goto("/bookmarks")
    with page.expect_popup() as opened:
        page.evaluate("open('/bookmarks/new?auto_close') && null")
    popup = opened.value
    popup.wait_for_load_state()
    popup.fill("#url", "https://a.example/1")
    popup.focus("#tags")
    popup.keyboard.type("green")
    expect(popup.locator("#known")).to_be_visible()
    with popup.expect_event("close"):
        popup.evaluate("document.querySelector('.editor').requestSubmit()")
    assert tea_drinker.search("#green #oolong") == ["https://a.example/1"]


def test_the_queue_is_worked_by_keyboard(page, tea_drinker):
    tea_drinker.save("https://b.example/", title="More oolong tea")
    tea_drinker.save("https://c.example/", title="Bridges")
    page.goto("/untagged")
    press(page, "s")
    press(page, "1", "2", "Enter")
    assert "https://b.example/" in tea_drinker.search("#tea #oolong")
    press(page, "z")
    expect(page.locator(".queue h2")).to_have_text("More oolong tea")


def test_a_tap_on_a_row_shows_its_tools(chromium, page, tea_drinker):
    state = page.context.storage_state()
    phone = chromium.new_page(is_mobile=True, has_touch=True, storage_state=state)
    phone.goto(f"{page.served}/bookmarks")
    expect(phone.locator(".tools").first).to_have_css("opacity", "0")
    phone.tap(".meta time")
    with phone.expect_navigation():
        phone.tap("[title=Archive]")
    phone.close()
    assert len(tea_drinker.search("")) == 3


def test_chromium_accepts_the_manifest(page, tea_drinker):
    page.goto("/bookmarks")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["name"] == "Folkmark"


def test_a_note_typed_before_the_sign_in_ended_is_there_after_signing_in(page, member):
    cora = member("cora", password="a long enough password")
    saved = cora.save("https://a.example/", "tea", notes="One\nTwo")
    sign_in(page, cora)
    page.goto(f"/bookmarks/{saved['id']}/edit")
    page.get_by_label("Description").fill("Typed\nslowly")
    page.context.clear_cookies()
    with page.expect_response("**/bookmarks/preview"):
        page.get_by_label("Title").fill("Asks for suggestions")
        page.keyboard.press("Tab")
    page.wait_for_timeout(200)
    assert page.context.cookies() == []
    cora.save("https://a.example/", "tea", notes="Newer")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.type("cora")
    page.keyboard.press("Tab")
    page.keyboard.type(cora.password + "\n")
    expect(page.get_by_label("Description")).to_have_value("Typed\nslowly")
    with page.expect_navigation(url="/bookmarks"):
        page.get_by_role("button", name="Save").click()
    (now,) = cora.results("/api/bookmarks/")
    assert (now["description"], now["notes"]) == ("Typed\nslowly", "Newer")
    page.errors[:] = [line for line in page.errors if "status of 40" not in line]


def test_right_to_left_text_is_laid_out_from_the_right(page, ada):
    text = "מדריך למתחילים: Python 3.13 ועוד."
    ada.save("https://a.example/", title=text, description=text, notes=text)
    sign_in(page, ada)
    page.goto("/bookmarks")
    for part in (".entry-title", ".excerpt:not(.note)", ".note"):
        expect(page.locator(part)).to_have_css("direction", "rtl")


def test_a_phone_narrows_by_tag_without_scrolling_past_the_list(page, tea_drinker):
    for number in range(30):
        tea_drinker.save(f"https://b.example/{number}", "bridges")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/bookmarks")
    chip = page.get_by_role("link", name="oolong 4").first
    expect(chip).to_be_in_viewport()
    chip.click()
    expect(page.locator("[data-row]")).to_have_count(4)
