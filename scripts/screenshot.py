"""Takes docs/dashboard.png from the demo: `python -m scripts.screenshot`."""

import io
import re
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.browser import CHROMIUM, QUIET_FLAGS
from tests.support.processes import Installation, wait_for

TARGET = Path(__file__).parents[1] / "docs" / "dashboard.png"

with (
    tempfile.TemporaryDirectory() as folder,
    Installation(Path(folder)) as installation,
    sync_playwright() as playwright,
):
    demo = installation.serve(command="demo")
    password = wait_for(lambda: re.search(r"password (\S+)\n", demo.log.read_text("utf-8")))[1]
    browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_FLAGS)
    tab = browser.new_page(viewport={"width": 1280, "height": 880}, device_scale_factor=1.5)
    tab.goto(demo.url)
    tab.get_by_label("Name").fill("demo")
    tab.get_by_label("Password").fill(password)
    tab.keyboard.press("Enter")
    tab.locator(".map").wait_for()
    picture = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
    # The page has few colours, so a palette makes the file smaller at no visible cost.
    TARGET.parent.mkdir(exist_ok=True)
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(TARGET, optimize=True)
