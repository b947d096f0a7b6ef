"""The server's settings, read from the environment."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from folkmark.errors import InvalidInputError


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    database_url: str
    public_url: str = ""
    """Without a trailing slash; empty when the server is reached directly."""
    fetch: bool = True
    fetch_allow: tuple[IPv4Network | IPv6Network, ...] = ()


def read_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    """Read every setting, and name the one that is wrong."""
    folder = environment.get("FOLKMARK_DATA_DIR") or platformdirs.user_data_dir("folkmark", False)
    data_dir = Path(folder).expanduser().absolute()
    return Settings(
        data_dir=data_dir,
        database_url=_database_url(environment.get("FOLKMARK_DATABASE_URL", "").strip(), data_dir),
        public_url=_public_url(environment.get("FOLKMARK_PUBLIC_URL", "").strip()),
        fetch=_fetch(environment.get("FOLKMARK_FETCH", "").strip().lower()),
        fetch_allow=_networks(environment.get("FOLKMARK_FETCH_ALLOW", "")),
    )


def sqlite_url(path: Path) -> str:
    return "sqlite:///" + path.absolute().as_posix().replace("%", "%25").replace("?", "%3F")


def bundled(name: str) -> Path:
    """The templates, static or extension folder: inside a wheel, or at the top of a checkout."""
    package = Path(__file__).parent
    installed = package / "bundled" / name
    return installed if installed.is_dir() else package.parents[1] / name


def _database_url(value: str, data_dir: Path) -> str:
    if not value:
        return sqlite_url(data_dir / "folkmark.db")
    scheme, _, rest = value.partition("://")
    if scheme.partition("+")[0] in ("postgres", "postgresql"):
        return f"postgresql+psycopg://{rest}"
    if scheme == "sqlite" and rest.startswith("/") and rest not in ("/", "/:memory:"):
        return sqlite_url(Path(rest[1:]))
    raise _wrong("FOLKMARK_DATABASE_URL", "must be postgresql://... or sqlite:///FILE")


def _public_url(value: str) -> str:
    if not value:
        return ""
    try:
        parts = urlsplit(value)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.query or parts.fragment or "@" in parts.netloc:
        raise _wrong("FOLKMARK_PUBLIC_URL", f"must look like https://host/path, not {value!r}")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def _fetch(value: str) -> bool:
    if value not in ("", "public", "off"):
        raise _wrong("FOLKMARK_FETCH", f"must be public or off, not {value!r}")
    return value != "off"


def _networks(value: str) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(part, strict=False) for part in value.replace(",", " ").split())
    except ValueError as error:
        raise _wrong("FOLKMARK_FETCH_ALLOW", f"must list networks as CIDRs: {error}") from None


def _wrong(name: str, cause: str) -> InvalidInputError:
    return InvalidInputError(name, f"{name} {cause}.")
