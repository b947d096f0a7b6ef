"""Checks addresses and tells which ones name the same page."""

import hashlib
import re
from typing import NamedTuple
from urllib.parse import unquote

import ada_url

from folkmark import limits
from folkmark.errors import InvalidInputError

_READER_MODE = "about:reader?url="
_HOST_LENGTH = 254
"""What DNS allows, with a final dot."""
_TRACKING = re.compile(
    r"(utm_[a-z_]+|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|igshid"
    r"|mc_cid|mc_eid|_hsenc|_hsmi|mkt_tok|vero_id|oly_anon_id|oly_enc_id)(=|$)",
    re.IGNORECASE,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
# The parts of a normalised address. Asking the parser for each would take three times as long.
_NORMAL = re.compile(
    r"(https?://)(?:([^/@:]*+)[^/@]*+@)?(\[[^]]*\]|[^/:]*)([^/]*)([^?#]*)\??([^#]*)(?:#|(#.+))?"
)


class Address(NamedTuple):
    url: str
    """As entered."""
    key: str
    """A digest that is equal for all addresses of one page."""
    host: str
    """In lower case, without a port."""


def parse_address(entered: str) -> Address:
    """Accept an http or https address, or say what is wrong with it."""
    url = entered.strip()
    if url.startswith(_READER_MODE):
        url = unquote(url.removeprefix(_READER_MODE).partition("&")[0])
    if not url:
        raise InvalidInputError("url", "Enter the page's address.")
    if len(url) > limits.URL_LENGTH:
        raise InvalidInputError(
            "url", f"The address is longer than {limits.URL_LENGTH:,} characters."
        )
    if not url[:8].lower().startswith(("http://", "https://")):
        raise InvalidInputError("url", "The address must start with http:// or https://.")
    if _CONTROL.search(url):
        raise InvalidInputError("url", "The address contains a line break or control character.")
    try:
        normal = _NORMAL.fullmatch(ada_url.normalize_url(url))
    except ValueError:
        normal = None
    if not normal or len(normal[3]) > _HOST_LENGTH:
        raise InvalidInputError("url", "The address has no valid host name or port.")
    scheme, user, host, port, path, query, fragment = normal.groups("")
    if query:
        pairs = [pair for pair in query.split("&") if pair and not _TRACKING.match(pair)]
        # Sorting by name alone keeps the order of repeated names, which can carry meaning.
        query = "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    canonical = f"{scheme}{user}@{host}{port}{path.removesuffix('/')}?{query}{fragment}"
    return Address(url, hashlib.blake2b(canonical.encode(), digest_size=16).hexdigest(), host)
