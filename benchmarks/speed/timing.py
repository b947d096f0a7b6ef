"""A light HTTP client and a stopwatch."""

import http.client
import json
import re
import statistics
import time
from collections.abc import Callable
from http.cookies import SimpleCookie
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

Figures = dict[str, str]


class Timing(NamedTuple):
    """In seconds."""

    median: float
    slow: float
    """The 95th percentile."""

    def __str__(self) -> str:
        return f"{self.median * 1000:,.1f} / {self.slow * 1000:,.1f}"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_seconds(work: Callable[[], object]) -> str:
    return f"{seconds(work):,.2f} s"


def summary(samples: list[float]) -> Timing:
    ordered = sorted(samples)
    return Timing(statistics.median(ordered), ordered[round(0.95 * (len(ordered) - 1))])


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


class Client:
    """One kept-alive connection. `requests` would add a millisecond to each figure."""

    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = url, token
        self._link = http.client.HTTPConnection(urlsplit(url).netloc, timeout=3600)
        self._headers = {"Authorization": f"Token {token}"}
        self._cookies: dict[str, str] = {}
        self.location = ""
        """Where the last answer redirected to."""

    def get(self, path: str, **query: object) -> bytes:
        return self.send("GET", f"{path}?{urlencode(query)}" if query else path)

    def post(self, path: str, method: str = "POST", /, **body: object) -> bytes:
        return self.send(method, path, json.dumps(body).encode(), "application/json")

    def submit(self, path: str, **form: object) -> bytes:
        body = urlencode(form, doseq=True).encode()
        return self.send("POST", path, body, "application/x-www-form-urlencoded")

    def read(self, path: str, **query: object) -> Any:
        return json.loads(self.get(path, **query))

    def sign_in(self, name: str, password: str) -> None:
        self._take_csrf_token("/sign-in")
        self.submit("/sign-in", name=name, password=password)
        self._take_csrf_token("/settings")

    def send(self, method: str, path: str, body: bytes | None = None, kind: str = "") -> bytes:
        headers = self._headers | ({"Content-Type": kind} if kind else {})
        if self._cookies and not path.startswith("/api/"):
            headers["Cookie"] = "; ".join(f"{k}={v}" for k, v in self._cookies.items())
        try:
            self._link.request(method, path, body, headers)
            answer = self._link.getresponse()
        except ConnectionError:
            # The server closed the connection after its last answer.
            self._link.close()
            self._link.request(method, path, body, headers)
            answer = self._link.getresponse()
        content = answer.read()
        if answer.status >= 400 or (answer.status >= 300 and method == "GET"):
            raise RuntimeError(f"{method} {path} gave {answer.status}: {content[:300]!r}")
        for line in answer.headers.get_all("Set-Cookie", []):
            self._cookies |= {name: each.value for name, each in SimpleCookie(line).items()}
        self.location = answer.headers.get("Location", "")
        return content

    def _take_csrf_token(self, path: str) -> None:
        field = re.search(r'name="csrf_token" value="([^"]+)', self.get(path).decode())
        assert field
        self._headers["X-CSRFToken"] = field[1]
