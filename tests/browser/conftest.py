"""The fixtures of the browser tests."""

from tests.support.browser import chromium, page, playwright, served  # noqa: F401
