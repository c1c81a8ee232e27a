"""From what the user typed to the address to fetch."""

from dataclasses import dataclass, field

from reviewminer.crawl import address
from reviewminer.errors import UsageError
from reviewminer.reviews.sites import site_name
from reviewminer.sources import schema_org, sitejabber
from reviewminer.sources.pages import Reader

_ALIASES = {"smartcustomer": sitejabber.SOURCE}


@dataclass(frozen=True)
class Target:
    url: str
    credentials: address.Credentials | None = field(repr=False)
    source: str
    site: str  # as typed; the page has the last word
    reader: Reader | None = None
    mirror: tuple[str, str] | None = None  # the origin typed, and the --base-url that stands in for it

    def relink(self, url: str) -> str:
        if self.mirror and address.origin(url) == self.mirror[0]:
            return self.mirror[1] + address.path_and_query(url)
        return url


def target_for(source: str, typed: str, base_url: str | None) -> Target:
    source = _ALIASES.get(source.lower(), source.lower())
    if source == sitejabber.SOURCE:
        base, credentials = _web_address(base_url or sitejabber.BASE_URL, "--base-url")
        site = site_name(_web_address(typed, "The target")[0] if "@" in typed else typed)
        return Target(sitejabber.listing_url(site, base), credentials, source, site, sitejabber.read)
    if source != schema_org.SOURCE:
        raise UsageError(
            f"There is no source named {source!r} to scrape; use sitejabber or schema. For Trustpilot,"
            " save the pages from a browser and run `reviewminer import` on them."
        )
    url, credentials = _web_address(typed, "The target")
    if base_url is None:
        return Target(url, credentials, source, site_name(url))
    base, credentials = _web_address(base_url, "--base-url")
    mirror = (address.origin(url), base.rstrip("/"))
    return Target(mirror[1] + address.path_and_query(url), credentials, source, site_name(url), mirror=mirror)


def _web_address(typed: str, what: str) -> tuple[str, address.Credentials | None]:
    typed = typed.strip()
    try:
        return address.split_credentials(typed if "://" in typed else f"https://{typed}")
    except ValueError:
        # Not quoted: a malformed address may hold a password that we cannot find to hide.
        raise UsageError(
            f"{what} is not an http or https address; write it as https://shop.example/reviews,"
            " or use `reviewminer import` for a file."
        ) from None
