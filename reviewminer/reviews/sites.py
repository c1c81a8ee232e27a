"""One name for a site, however it was typed."""

import re
import unicodedata
from urllib.parse import unquote

from reviewminer.errors import UsageError

# Pages about a business on somebody else's site. The group is the business.
_PROFILES = re.compile(
    r"(?:https?://)?(?:[\w-]+\.)*(?:"
    r"trustpilot\.[a-z.]+/review/([^/?#]+)"
    r"|(?:sitejabber|smartcustomer)\.com/reviews/([^/?#]+)"
    r"|yelp\.[a-z.]+/biz/([^/?#]+)"
    r"|play\.google\.com/store/apps/details\?(?:[^#]*&)?id=([^&#]+))"
)
_ADDRESS = re.compile(r"(?:https?:)?//(?:[^/?#]*@)?([^/?#:]*)")
_BARE_ADDRESS = re.compile(r"((?:[\w-]+\.)+[^\W\d_]{2,})\.?(?::\d+)?(?:[/?#]|$)")
_WWW = re.compile(r"^(?:www\.)+(?=[^.]+\.)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b-\u200f\u202a-\u202e\ufeff\ud800-\udfff]")


def profiled_site(address: str) -> str | None:
    """The business that a review platform's page is about; None for any other address."""
    match = _PROFILES.match(address.strip().lower())
    return unquote(next(filter(None, match.groups()))) if match else None


def site_name(typed: str) -> str:
    """A bare lower-case domain for anything that is an address; otherwise the name, hyphenated."""
    name = typed
    while (simpler := _simplified(name)) != name:
        name = simpler
    if not name.strip("-./:"):
        raise UsageError(f"{typed!r} does not name a site; give a name or an address, such as shop.example.")
    return name


def site_of(name_or_address: str | None) -> str | None:
    """As `site_name`, for what a file or page says: None if it names no site."""
    try:
        return site_name(name_or_address or "")
    except UsageError:
        return None


def _simplified(name: str) -> str:
    name = "-".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", name).lower()).split())
    if business := profiled_site(name):
        return business
    if address := _ADDRESS.match(name) or _BARE_ADDRESS.match(name):
        return _WWW.sub("", address[1])
    return name
