"""A polite client: robots.txt obeyed, requests paced, retries and redirects bounded."""

import time
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urljoin

from protego import Protego

from reviewminer.crawl import address
from reviewminer.crawl.stop import SAVE_AND_IMPORT, Stopped
from reviewminer.crawl.transport import AGENT, Broken, Reply, TooSlow, Transport
from reviewminer.messages import log
from reviewminer.reviews.outcome import Outcome
from reviewminer.sources.document import Document
from reviewminer.sources.pages import is_challenge

ATTEMPTS = 4
MAX_REDIRECTS = 10
MAX_WAIT_SECONDS = 120
_ROBOTS_BYTES = 512_000  # RFC 9309 asks for at least 500 KiB
_REDIRECTS = (301, 302, 303, 307, 308)
_REFUSALS = (401, 402, 403, 451)


class Pace:
    """When each server may next be asked. One is shared by all the targets of a command."""

    def __init__(self, delay: float) -> None:
        self.delay = delay
        self._answered: dict[str, float] = {}
        self._held_until: dict[str, float] = {}

    def wait(self, origin: str, crawl_delay: float) -> None:
        now = time.monotonic()
        since_last = now - self._answered.get(origin, float("-inf"))
        asked = max(self._held_until.get(origin, now) - now, crawl_delay - since_last)
        if asked > MAX_WAIT_SECONDS:
            raise Stopped(
                Outcome.BLOCKED,
                f"{origin} asks us to wait {asked:,.0f} seconds, more than our limit of {MAX_WAIT_SECONDS};"
                f" run the scrape again later, or {SAVE_AND_IMPORT}.",
            )
        if asked > 5:
            log.info("Waiting %.0f seconds for %s.", asked, origin)
        time.sleep(max(0, asked, self.delay - since_last))

    def answered(self, origin: str) -> None:
        self._answered[origin] = time.monotonic()

    def hold(self, origin: str, seconds: float) -> None:
        self._held_until[origin] = time.monotonic() + seconds


class Client:
    """Serves one target. Its credentials go only to the server they were typed for."""

    def __init__(self, pace: Pace, url: str, credentials: address.Credentials | None) -> None:
        self._pace = pace
        home = address.origin(url)
        self._credentials = dict.fromkeys((home, home.replace("http:", "https:", 1)), credentials)
        self._transport = Transport()
        self._robots: dict[str, Protego] = {}

    def get(self, url: str) -> Reply:
        """A page, or a reply that says there is none (such as 404)."""
        reply = self._follow(url, obey_robots=True)
        if reply.status in _REFUSALS or _is_challenge(reply):
            message = f"{address.host(reply.url)} refused us (HTTP {reply.status}); {SAVE_AND_IMPORT}."
            raise Stopped(Outcome.BLOCKED, message, reply.body)
        return reply

    def _follow(self, url: str, *, obey_robots: bool) -> Reply:
        start = url = _joined(url, "")
        for _ in range(MAX_REDIRECTS + 1):
            if obey_robots and not self._rules(address.origin(url)).can_fetch(url, AGENT):
                raise Stopped(
                    Outcome.BLOCKED,
                    f"The robots.txt of {address.host(url)} forbids fetching {url}; {SAVE_AND_IMPORT}.",
                )
            reply = self._persist(url)
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                return reply
            # Headers arrive as Latin-1, whatever they were written in.
            url = _joined(url, reply.headers["Location"].encode("latin-1").decode(errors="replace"))
        raise Stopped(Outcome.UNREACHABLE, f"{start} redirects in a loop; check the address in a browser.")

    def _rules(self, origin: str) -> Protego:
        if origin not in self._robots:
            reply = self._follow(f"{origin}/robots.txt", obey_robots=False)
            if reply.status >= 500:  # a challenge; other server errors have already stopped us
                raise Stopped(
                    Outcome.BLOCKED, f"{origin} hides its robots.txt; {SAVE_AND_IMPORT}.", reply.body
                )
            rules = reply.body[:_ROBOTS_BYTES] if reply.status < 300 else b""
            self._robots[origin] = Protego.parse(rules.decode("utf-8-sig", "replace"))
        return self._robots[origin]

    def _persist(self, url: str) -> Reply:
        origin = address.origin(url)
        rules = self._robots.get(origin)
        crawl_delay = (rules.crawl_delay(AGENT) if rules else None) or 0
        attempts = 0
        while attempts < ATTEMPTS:
            self._pace.wait(origin, crawl_delay)
            attempts += 1
            outcome, asked = Outcome.UNREACHABLE, None
            try:
                reply = self._transport.fetch(url, self._credentials.get(origin))
            except Broken as error:
                reason = str(error)
                attempts += isinstance(error, TooSlow)  # each has already cost the whole deadline
            else:
                if (reply.status < 500 and reply.status not in (408, 429)) or _is_challenge(reply):
                    return reply
                reason, asked = f"HTTP {reply.status}", _retry_after(reply)
                if reply.status == 429:
                    outcome, reason = Outcome.BLOCKED, "HTTP 429, too many requests"
            finally:
                self._pace.answered(origin)
            backoff = min(self._pace.delay, 5) * 2 ** (attempts - 1)
            self._pace.hold(origin, max(asked or 0, backoff))
        advice = "with a longer --delay" if outcome is Outcome.BLOCKED else "once the network and site are up"
        raise Stopped(outcome, f"Cannot fetch {url} ({reason}); run the scrape again {advice}.")


def _joined(base: str, link: str) -> str:
    try:
        return address.split_credentials(urljoin(base, link))[0]
    except ValueError:
        raise Stopped(
            Outcome.STOPPED_EARLY,
            "The site pointed to something that is not an http or https address, which we never follow;"
            " check that the site is the one you meant.",
        ) from None


def _is_challenge(reply: Reply) -> bool:
    """Of an error reply. A page that comes with status 200 is for its reader to judge."""
    return reply.headers.get("cf-mitigated") == "challenge" or (
        reply.status in (405, 429, 503)
        and "Retry-After" not in reply.headers
        and is_challenge(Document(reply.body))
    )


def _retry_after(reply: Reply) -> float | None:
    value = reply.headers.get("Retry-After", "").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(value)
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return None
