"""A store's path or URL, and how to speak of it without giving its password away."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote_plus

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from reviewminer.errors import UsageError

# A mistyped URL must not become a file with the password in its name.
_MEANT_AS_URL = re.compile(r"://|^(postgres(ql)?|sqlite)(\+\w+)?:|^[^\\]{2,}:.*@|password\s*=", re.I)
_QUERY_PASSWORD = re.compile(r"password=(.*)", re.I | re.S)
UNREADABLE = (
    "The store's URL cannot be read; write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
    " with any @ in the password as %40."
)


@dataclass(frozen=True)
class Address:
    label: str
    url: URL = field(repr=False)
    path: Path | None = None  # of a SQLite file
    secrets: tuple[str, ...] = field(default=(), repr=False)

    def redact(self, message: str) -> str:
        for secret in sorted(self.secrets, key=len, reverse=True):
            message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
        return message


def parse_address(typed: str) -> Address:
    typed = typed.strip()
    if not _MEANT_AS_URL.search(typed):
        return _file(typed)
    try:
        url = make_url(typed)
    except (ArgumentError, ValueError):
        raise UsageError(UNREADABLE) from None
    backend = url.get_backend_name().lower()
    if backend == "sqlite" and not (url.host or url.username):
        if url.query:
            raise UsageError("A SQLite store's URL takes no options; give the file's path alone.")
        return _file(url.database or ":memory:")
    if backend not in ("postgresql", "postgres"):
        raise UsageError("A store is SQLite or PostgreSQL; give a file's path or a postgresql:// URL.")

    in_query = "".join(_QUERY_PASSWORD.findall(typed))
    place = f"{url.host or ''}{f':{url.port}' if url.port else ''}/{url.database or ''}"
    # A bare @ or a missing ? leaves part of the password where a host or a database is expected.
    after_login = typed.partition("://")[2].partition(":")[2].partition("@")[2]
    if "@" in in_query + after_login or re.search("[@=]", place + (url.username or "").replace("@", "")):
        raise UsageError(UNREADABLE)
    # A bare & or ; splits a password into what the driver would quote as unknown options.
    pieces = re.split("[&;=]", in_query)
    secrets = {url.password or "", *pieces, *map(unquote_plus, pieces)} - {""}
    return Address(f"postgresql://{place}", url.set(drivername="postgresql+psycopg"), None, tuple(secrets))


def _file(name: str) -> Address:
    if name == ":memory:":
        raise UsageError("A store in memory would be lost at once; give a file's path.")
    path = Path(name).expanduser().absolute()
    return Address(str(path), URL.create("sqlite", database=str(path)), path)
