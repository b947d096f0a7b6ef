"""Draws the web app's PNG icons from the logo: `python -m scripts.draw_app_icons`."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.browser import CHROMIUM, QUIET_FLAGS

STATIC = Path(__file__).parents[1] / "static"
# Phones cut an icon to a shape of their own, so the colour fills it and the mark keeps clear.
PAGE = '<body style="margin: 10vw; background: #0d6e66; line-height: 0; overflow: hidden">{}'

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_FLAGS)
    for size in (192, 512):
        tab = browser.new_page(viewport={"width": size, "height": size})
        tab.set_content(PAGE.format((STATIC / "logo.svg").read_text(encoding="utf-8")))
        tab.screenshot(path=STATIC / "icons" / f"icon-{size}.png")
