"""The fixtures of the browser tests."""

from tests.support.browser import chromium, page, served  # noqa: F401
