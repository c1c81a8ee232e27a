"""After any fault the outcome is named, and the next run ends as an undisturbed one would."""

import gzip
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from email.utils import formatdate

import pytest
from review_site import SHOP, answer, invented, last_run, new_site_fixture, site_fixture, stored  # noqa: F401

import reviewminer as rm
from reviewminer.crawl import client, transport

CHALLENGE = "<title>Just a moment...</title>"
PLATFORM_ONLY = (
    '<script type="application/ld+json">{"@type": "Organization", "name": "SmartCustomer"}</script>'
)


def reset(request):
    request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.connection.close()


def drip(start):
    def respond(request):
        request.wfile.write(start)
        for _ in range(60):
            request.wfile.write(b"x")
            time.sleep(0.05)

    return respond


FAULTS = {
    "500": (answer("", 500), "stopped early"),
    "429": (answer("", 429), "blocked"),
    "long Retry-After": (answer("", 429, {"Retry-After": "86400"}), "blocked"),
    "far Retry-After": (answer("", 503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "blocked"),
    "reset": (reset, "stopped early"),
    "cut short": (answer("<html>", 200, {"Content-Length": "5000"}), "stopped early"),
    "bad gzip": (answer("<html>", 200, {"Content-Encoding": "gzip"}), "stopped early"),
    "huge": (
        answer(gzip.compress(b" " * 21_000_000, 1), 200, {"Content-Encoding": "gzip"}),
        "not recognised",
    ),
    "redirect loop": (lambda request: request.answer("", 302, {"Location": request.path}), "stopped early"),
    "challenge 200": (answer(CHALLENGE), "blocked"),
    "challenge 403": (answer(CHALLENGE, 403), "blocked"),
    "challenge 503": (answer(CHALLENGE, 503), "blocked"),
    "redesign": (answer(PLATFORM_ONLY), "not recognised"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_lasting_fault_in_mid_listing(site, name):
    site.reviews = invented(1, 45)
    site.faults[2], outcome = FAULTS[name]
    result = site.scrape()
    assert (result.outcome, last_run().outcome, site.status, result.stored) == (outcome, outcome, 3, 20)
    assert len(site.pages) <= 2 + client.MAX_REDIRECTS
    site.assert_next_run_mends()


@pytest.mark.parametrize(
    "start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nX: "], ids=["body", "header"]
)
def test_dripping_answer_meets_the_deadline(site, monkeypatch, start):
    site.faults[1] = drip(start)
    with monkeypatch.context() as patch:
        patch.setattr(transport, "DEADLINE_SECONDS", 0.5)
        result = site.scrape()
    assert (result.outcome, site.status) == ("unreachable", 1)
    assert "no whole answer" in result.detail
    site.assert_next_run_mends()


def test_passing_faults_are_retried(site):
    site.faults[2] = [FAULTS[name][0] for name in ("500", "reset", "cut short")]
    site.faults[3] = [answer("", 429, {"Retry-After": value}) for value in ("soon", "-1", formatdate(0))]
    assert (site.scrape().stored, site.status) == (65, 0)


@pytest.mark.parametrize(
    "value", [lambda: "1", lambda: "1.1", lambda: formatdate(time.time() + 2.5, usegmt=True)]
)
def test_retry_after_is_obeyed(site, value):
    site.faults[1] = [lambda request: request.answer("", 429, {"Retry-After": value()})]
    assert site.scrape(max_pages=1).stored == 20
    assert site.requests[2].time - site.requests[1].time >= 1


def test_long_retry_after_holds_for_the_other_targets_too(site):
    site.faults[1] = FAULTS["long Retry-After"][0]
    result = rm.scrape("sitejabber", [SHOP, "other.example"], base_url=site.url, delay=0)
    assert [each.outcome for each in result.sites] == ["blocked"] * 2
    assert len(site.requests) == 2


@pytest.mark.parametrize(("body", "outcome"), [(CHALLENGE, "blocked"), (PLATFORM_ONLY, "not recognised")])
def test_first_page_that_is_no_listing_is_saved(site, workspace, body, outcome):
    site.faults[1] = answer(body)
    result = site.scrape()
    assert (result.outcome, site.status) == (outcome, 1)
    assert result.saved_page.is_relative_to(workspace.home)
    assert result.saved_page.read_text() == body


def test_no_network(site):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = site.scrape(base_url=f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert (result.outcome, site.status) == ("unreachable", 1)
    assert "no connection" in result.detail


@pytest.mark.parametrize(
    ("robots", "outcome", "pages"),
    [
        (answer("\ufeffUser-agent: *\nDisallow: /"), "blocked", []),
        (answer("User-agent: reviewminer\nDisallow: /*?page="), "blocked", [1]),
        (answer("User-agent: *\nDisallow: /\nAllow: /reviews/"), "page limit", [1, 2]),
        (answer("", 503), "unreachable", []),
        (reset, "unreachable", []),
    ],
)
def test_robots(site, robots, outcome, pages):
    site.faults["/robots.txt"] = robots
    result = site.scrape(max_pages=2)
    assert (result.outcome, site.pages) == (outcome, pages)
    assert ("reviewminer import" in result.detail) == (outcome == "blocked")
    site.assert_next_run_mends()


@pytest.mark.parametrize(("robots", "delay"), [("User-agent: *\nCrawl-delay: 0.4", 0), ("", 0.4)])
def test_requests_are_paced_and_signed(site, robots, delay):
    site.faults["/robots.txt"] = answer(robots)
    site.scrape(max_pages=1, delay=delay)
    assert site.requests[1].time - site.requests[0].time >= 0.4
    assert {request.headers["User-Agent"] for request in site.requests} == {f"reviewminer/{rm.__version__}"}


@pytest.mark.parametrize(
    ("kill", "moment", "outcome", "status"),
    [
        (signal.SIGINT, 0, "interrupted", 130),
        (signal.SIGKILL, 0, "unfinished", -9),
        (signal.SIGKILL, 0.08, "unfinished", -9),
    ],
)
def test_process_stopped_in_mid_scrape_beside_a_reader(site, kill, moment, outcome, status):
    reached, go_on, done = threading.Event(), threading.Event(), threading.Event()

    def pause(request):
        reached.set()
        go_on.wait(60)
        site.listing(request)

    site.faults = {3: pause, 4: lambda request: done.wait(60)}
    command = [
        sys.executable,
        "-m",
        "reviewminer",
        "scrape",
        "sitejabber",
        SHOP,
        "--base-url",
        site.url,
        "--delay=0",
    ]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert reached.wait(60)
            assert len(stored("text")) == 40
            go_on.set()
            time.sleep(moment)
        finally:
            process.send_signal(kill)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    done.set()
    assert (process.returncode, last_run().outcome) == (status, outcome)
    assert len(stored("text")) in (40, 60)
    site.assert_next_run_mends()


def test_scrape_goes_on_while_a_reader_holds_its_snapshot(site, workspace):
    site.scrape(max_pages=1)
    with workspace.open_store() as store:
        batches = store.batches(store.select(None), ["text"], size=5)
        first = next(batches)
        site.assert_next_run_mends()
        assert len(first) + sum(map(len, batches)) == 20
