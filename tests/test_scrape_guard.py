"""Where a page may steer us, and where credentials may go. Only this test's own servers are contacted."""

import base64
import socket

import pytest
from review_site import SHOP, answer, invented, last_run, new_site_fixture, site_fixture, stored  # noqa: F401

import reviewminer as rm
from reviewminer.crawl import address

PRIVATE, PUBLIC = "127.0.0.1", "127.0.0.2"
REVIEW = '<script type="application/ld+json">{"@type": "Review", "reviewBody": "Fine"}</script>'


@pytest.fixture
def names(monkeypatch):
    """A resolver that knows only loopback, one address of which plays the public internet."""
    known = {"public.example": PUBLIC, "intranet.example": PRIVATE, PUBLIC: PUBLIC, PRIVATE: PRIVATE}

    def resolve(host, port, *_, **__):
        if host not in known:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (known[host], port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(address, "is_public", lambda ip: ip == PUBLIC)
    for variable in ("http_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(variable, raising=False)
        monkeypatch.delenv(variable.upper(), raising=False)
    return known


@pytest.fixture
def public(new_site, names):
    site = new_site(PUBLIC)
    site.url = site.url.replace(PUBLIC, "public.example")
    return site


def steer(site, way, target):
    redirect = answer("", 302, {"Location": target})
    site.faults = {
        "redirect": {"/start": redirect},
        "robots": {"/robots.txt": redirect},
        "next link": {"/start": answer(f'{REVIEW}<a rel="next" href="{target}">Next</a>')},
    }[way]
    return rm.scrape("schema", f"{site.url}/start", delay=0)


@pytest.mark.parametrize("way", ["redirect", "robots", "next link"])
@pytest.mark.parametrize("host", [PRIVATE, "intranet.example"])
def test_public_site_cannot_steer_to_a_private_address(public, site, way, host):
    result = steer(public, way, site.url.replace(PRIVATE, host))
    assert "a private address" in result.sites[0].detail
    assert result.status == (3 if way == "next link" else 1)
    assert not site.requests


@pytest.mark.parametrize("way", ["redirect", "robots", "next link"])
def test_no_other_scheme_is_followed(site, way, tmp_path):
    (tmp_path / "page.html").write_text(REVIEW)
    [result] = steer(site, way, (tmp_path / "page.html").as_uri()).sites
    assert result.outcome == "stopped early"
    assert "not an http or https address" in result.detail


def test_name_that_turns_private_is_refused(public, names):
    def rebind(request):
        names["public.example"] = PRIVATE
        public.listing(request)

    public.faults[1] = rebind
    assert "a private address" in public.scrape().detail


def test_proxy_is_used_and_guarded_but_not_for_loopback(names, site, new_site, monkeypatch):
    proxy = new_site()
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    assert site.scrape(max_pages=1).stored == 20
    assert not proxy.requests
    proxy.faults[2] = answer("", 302, {"Location": "http://intranet.example/"})
    assert "a private address" in proxy.scrape(base_url="http://public.example").detail
    assert {request.headers["Host"] for request in proxy.requests} == {"public.example"}


def test_which_addresses_are_public():
    private = [
        "127.0.0.1",
        "10.1.2.3",
        "169.254.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
    ]
    assert list(filter(address.is_public, [*private, "93.184.0.1"])) == ["93.184.0.1"]


def test_credentials_reach_only_their_own_server(site, new_site, tmp_path, monkeypatch, caplog):
    (tmp_path / "netrc").write_text("default login stored password hidden")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    other = new_site()
    other.faults[2] = answer("", 500)
    site.faults[1] = answer("", 302, {"Location": f"{other.url}/reviews/{SHOP}"})
    result = site.scrape(base_url=site.url.replace("//", "//me:s3cr%40t@"))
    sent = {request.headers["Authorization"] for request in site.requests}
    assert sent == {f"Basic {base64.b64encode(b'me:s3cr@t').decode()}"}
    assert {request.headers["Authorization"] for request in other.requests} == {None}
    assert "s3cr" not in f"{result} {last_run()} {stored('url')} {caplog.text}"
