"""Once a scrape has reached a public site, nothing it is told may lead it to a private address."""

import socket
from typing import Any

from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy
from urllib3.connection import HTTPConnection
from urllib3.connectionpool import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.exceptions import NameResolutionError, NewConnectionError
from urllib3.util.connection import create_connection

from reviewminer.crawl import address
from reviewminer.crawl.stop import Stopped
from reviewminer.reviews.outcome import Outcome


class GuardedAdapter(HTTPAdapter):
    """Resolves a name once and connects to what it checked, so a second answer cannot differ."""

    def __init__(self) -> None:
        super().__init__()
        self._public_only = False
        self.poolmanager.pool_classes_by_scheme = {
            "http": self._guarded(HTTPConnectionPool),
            "https": self._guarded(HTTPSConnectionPool),
        }

    def send(self, request: PreparedRequest, *args: Any, **options: Any) -> Response:
        url = str(request.url)
        if select_proxy(url, options.get("proxies")):  # the proxy connects, so only the name can be checked
            try:
                self._allowed(address.host(url), None)
            except socket.gaierror:
                self._public_only = True
        return super().send(request, *args, **options)

    def _allowed(self, host: str, port: int | None) -> list[str]:
        found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
        public = [ip for ip in found if address.is_public(ip)]
        if public:
            self._public_only = True
        if self._public_only and not public:
            raise Stopped(
                Outcome.STOPPED_EARLY,
                f"A public site pointed to {host}, a private address, which we never follow;"
                " check that the site is the one you meant.",
            )
        return public or found

    def _connect(self, connection: HTTPConnection) -> socket.socket:
        try:
            allowed = self._allowed(connection.host, connection.port)
        except socket.gaierror as error:
            raise NameResolutionError(connection.host, connection, error) from error
        failure = None
        for ip in allowed:
            try:
                return create_connection((ip, connection.port), connection.timeout)
            except OSError as error:
                failure = error
        raise NewConnectionError(connection, "cannot connect") from failure

    def _guarded(self, pool: type[HTTPConnectionPool]) -> type[HTTPConnectionPool]:
        methods = {"_new_conn": lambda connection: self._connect(connection)}
        connection = type("GuardedConnection", (pool.ConnectionCls,), methods)
        return type("GuardedPool", (pool,), {"ConnectionCls": connection})
