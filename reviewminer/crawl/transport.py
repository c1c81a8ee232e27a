"""One HTTP request, bounded in time and size. It follows no redirect and never tries again."""

import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread

import requests
import urllib3
from requests.auth import HTTPBasicAuth

from reviewminer.crawl import address
from reviewminer.crawl.guard import GuardedAdapter
from reviewminer.crawl.stop import Stopped
from reviewminer.reviews.outcome import Outcome
from reviewminer.sources.document import MAX_PAGE_BYTES
from reviewminer.version import VERSION

AGENT = "reviewminer"
DEADLINE_SECONDS = 20.0


class Broken(Exception):
    """No whole answer came. The message says why, as a clause."""


class TooSlow(Broken):
    def __init__(self) -> None:
        super().__init__(f"no whole answer in {DEADLINE_SECONDS:g} seconds")


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes


class Transport(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = f"{AGENT}/{VERSION}"
        self.headers["Connection"] = "close"  # a kept connection would skip the guard
        adapter = GuardedAdapter()
        for scheme in ("http://", "https://"):
            self.mount(scheme, adapter)

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even when told not to follow a redirect, requests would read its body with no bound."""

    def fetch(self, url: str, credentials: address.Credentials | None) -> Reply:
        # A socket's timeout is per read; a thread lets us walk away from dripping headers too.
        reply: Future[Reply] = Future()

        def work() -> None:
            try:
                reply.set_result(self._exchange(url, credentials))
            except Exception as error:
                reply.set_exception(error)

        Thread(target=work, daemon=True).start()
        try:
            return reply.result(DEADLINE_SECONDS)
        except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
            raise TooSlow from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise Broken(_reason(error)) from None

    def _exchange(self, url: str, credentials: address.Credentials | None) -> Reply:
        deadline = time.monotonic() + DEADLINE_SECONDS
        host = address.host(url)
        # Some auth must be given, or requests takes one from .netrc.
        auth = HTTPBasicAuth(*(part.encode() for part in credentials)) if credentials else lambda sent: sent
        direct = {"no_proxy": host} if address.is_loopback(host) else None
        with self.get(url, auth=auth, proxies=direct, stream=True, timeout=DEADLINE_SECONDS) as response:
            body = bytearray()
            while chunk := response.raw.read1(2**16, decode_content=True):
                body += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > MAX_PAGE_BYTES:
                    raise Stopped(
                        Outcome.NOT_RECOGNISED,
                        f"{url} is over the limit of {MAX_PAGE_BYTES // 10**6} MB; check the address.",
                    )
            return Reply(url, response.status_code, response.headers, bytes(body))


def _reason(error: BaseException) -> str:
    """In our own words: a library's message may quote a proxy's password."""
    if isinstance(error, requests.exceptions.ProxyError):
        return "the proxy cannot be used"
    if isinstance(error, requests.exceptions.SSLError):
        return "its secure connection or certificate is faulty"
    cause = getattr(error.args[0], "reason", None) if error.args else None
    if isinstance(cause, urllib3.exceptions.NameResolutionError):
        return "its name cannot be found"
    if isinstance(cause, urllib3.exceptions.NewConnectionError):
        return "no connection can be made"
    return "the answer broke off"
