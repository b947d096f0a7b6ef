"""The one way in which the server asks another site for anything."""

import os
from contextlib import suppress
from datetime import timedelta
from http.client import responses
from typing import Any

import requests
import urllib3

from folkmark import __version__, limits
from folkmark.formats.markup import one_line, web_address
from folkmark.pages.connections import GuardedAdapter, Networks
from folkmark.pages.failures import FailureKind, FetchError
from folkmark.pages.page import Fetched

FETCH_SECONDS = 30.0
MOST_REDIRECTS = 10
LONGEST_RETRY_SECONDS = 86_400

_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; Folkmark/{__version__})",
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    # urllib3 unpacks these two a piece at a time, whatever else is installed.
    "Accept-Encoding": "gzip, deflate",
}
_MEDIA = ("image/", "audio/", "video/", "font/")
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
_KINDS: dict[int, FailureKind] = {
    **dict.fromkeys((404, 410), "gone"),
    **dict.fromkeys((401, 402, 403, 405, 406, 407, 418, 451, 999), "blocked"),
    **dict.fromkeys((408, 425, 429, *range(500, 600)), "down"),
}
_MESSAGES: dict[FailureKind, str] = {
    "gone": "The page no longer exists",
    "blocked": "The site does not let this server read the page",
    "down": "The site cannot answer at the moment",
    "unreadable": "The site did not answer with a page",
}


class _Session(requests.Session):
    def resolve_redirects(self, *_args: Any, **_kwargs: Any) -> Any:
        """requests would read each redirect's body without limit, even when told not to follow."""
        return iter(())


class Fetcher:
    """Holds nothing but its settings, so threads can share it and no cookie outlives a fetch."""

    def __init__(self, enabled: bool, allowed: Networks, seconds: float = FETCH_SECONDS) -> None:
        self.enabled = enabled
        self._allowed = tuple(allowed)
        self._seconds = seconds

    def get(self, url: str, *, etag: str = "", last_modified: str = "") -> Fetched:
        """The page, or a FetchError. The body of an image, a sound or a film is left empty."""
        if not self.enabled:
            raise FetchError("refused", "Fetching pages is turned off on this server.")
        conditions = {"If-None-Match": etag, "If-Modified-Since": last_modified}
        with GuardedAdapter(self._allowed, self._seconds) as adapter, _Session() as session:
            session.trust_env = False  # A proxy would connect in our place, past the guard.
            session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
            session.headers.update(_HEADERS | {k: v for k, v in conditions.items() if v})
            session.mount("http://", adapter)
            session.mount("https://", adapter)
            try:
                fetched = _follow(session, adapter, url)
                adapter.remaining()  # A body that was cut at the deadline can look complete.
            except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
                if adapter.expired:
                    message = f"The site took longer than {self._seconds:g} seconds to answer."
                    raise FetchError("down", message) from error
                raise _explain(error) from error
        return fetched


def _follow(session: requests.Session, adapter: GuardedAdapter, link: str) -> Fetched:
    url = link
    for _ in range(MOST_REDIRECTS + 1):
        if not (url := web_address(url, link)):
            raise FetchError("unreadable", "The address does not lead to an http or https page.")
        with session.get(url, stream=True, timeout=adapter.remaining()) as response:
            if not (link := session.get_redirect_target(response) or ""):
                _check_status(response)
                return _read(url, response)
    raise FetchError("unreadable", f"The address redirects more than {MOST_REDIRECTS} times.")


def _check_status(response: requests.Response) -> None:
    status = response.status_code
    kind = _KINDS.get(status, "unreadable")
    if any(name in response.headers for name in _CHALLENGE_HEADERS):
        kind = "blocked"
    elif 200 <= status < 300 or status == requests.codes.not_modified:
        return
    name = f"HTTP {status} {responses.get(status, '')}".strip()
    raise FetchError(kind, f"{_MESSAGES[kind]} ({name}).", _retry_after(response))


def _retry_after(response: requests.Response) -> timedelta:
    with suppress(KeyError, ValueError, OverflowError, urllib3.exceptions.InvalidHeader):
        rules = urllib3.Retry(retry_after_max=LONGEST_RETRY_SECONDS)
        return timedelta(seconds=rules.parse_retry_after(response.headers["Retry-After"]))
    return timedelta()


def _read(url: str, response: requests.Response) -> Fetched:
    names = ("Content-Type", "ETag", "Last-Modified")
    content_type, etag, last_modified = (one_line(response.headers.get(n, "")) for n in names)
    body = bytearray()
    if not content_type.lower().startswith(_MEDIA):
        declared = response.raw.length_remaining or 0
        for chunk in response.iter_content(64 * 1024):
            body += chunk
            if max(declared, len(body)) > limits.PAGE_BYTES:
                megabytes = limits.PAGE_BYTES // limits.MEGABYTE
                raise FetchError("unreadable", f"The page is larger than {megabytes} MB.")
    return Fetched(url, response.status_code, content_type, bytes(body), etag, last_modified)


def _explain(error: Exception) -> FetchError:
    if isinstance(error, requests.exceptions.SSLError):
        return FetchError("unreadable", "The site's certificate or encryption is not valid.")
    if isinstance(error, requests.exceptions.ContentDecodingError):
        return FetchError("unreadable", "The site sent a page that cannot be unpacked.")
    if isinstance(error, ValueError):
        return FetchError("unreadable", "The address, or the site's answer, is malformed.")
    return FetchError("down", "The connection to the site broke off.")
