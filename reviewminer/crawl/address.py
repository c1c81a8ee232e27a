"""Web addresses, kept apart from the credentials that were typed in them."""

import ipaddress
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from requests import PreparedRequest, RequestException

Credentials = tuple[str, str]


def split_credentials(url: str) -> tuple[str, Credentials | None]:
    """The address as it will be sent, and its user and password. ValueError unless it is http(s)."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("not a web address")
    # Sending and checking must read an address the same way, so the sender's spelling is the one kept.
    request = PreparedRequest()
    try:
        request.prepare_url(
            parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl(), None
        )
    except RequestException as error:
        raise ValueError("not a web address") from error
    credentials = (unquote(parts.username or ""), unquote(parts.password or ""))
    return str(request.url), credentials if any(credentials) else None


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def host(url: str) -> str:
    return urlsplit(url).hostname or ""


def path_and_query(url: str) -> str:
    return url.removeprefix(origin(url))


def is_loopback(name: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(name).is_loopback
    return name == "localhost"


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    return (getattr(parsed, "ipv4_mapped", None) or parsed).is_global
