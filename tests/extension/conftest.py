"""The fixtures of the extension's tests."""

import pytest

from tests.support.browser import serving
from tests.support.extension import Browser, Gate, unpacked


@pytest.fixture(scope="package")
def gate():
    """One address for all tests, so that they can share a browser, which is slow to start."""
    standing = Gate()
    with serving(standing) as standing.url:
        yield standing


@pytest.fixture
def server(gate, app):
    """The served application, with its `url`, the `requests` that it got and a way to fail."""
    gate.app, gate.requests, gate.obstacle = app, [], None
    return gate


@pytest.fixture(scope="package")
def shared_browser(playwright, gate, tmp_path_factory):
    folder = tmp_path_factory.mktemp("chromium")
    with Browser(playwright, unpacked(folder, gate.url), folder / "profile", gate.url) as running:
        yield running


@pytest.fixture
def unconnected(shared_browser, server):
    """Chromium with the copy that the server hands out. Fails if one of its scripts throws."""
    shared_browser.reset()
    yield shared_browser
    assert shared_browser.errors == []


@pytest.fixture
def browser(unconnected, ada):
    """The same, connected as ada."""
    unconnected.connect(ada)
    return unconnected
