"""Which platform a file came from, as its columns and links show."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from reviewminer.reviews.batch import COLUMNS
from reviewminer.sources.files.vocabulary import compact

FINE_FOODS = "amazon-fine-foods"
OUR_IDS = {"source_id": "sourceid"}
_ADDED_BY_A_MODEL = {"predicted", "sentiment"}


@dataclass(frozen=True)
class Layout:
    source: str | None = None
    site: str | None = None
    holds_html: bool = False
    # Compact names that say too little elsewhere. A `source_id` here holds true ids, however small.
    columns: dict[str, str] = field(default_factory=dict)
    ours: bool = False  # in the columns of our export, so its values are already uniform
    exported: bool = False  # with every column of our export, so we wrote it


_AMAZON = Layout("amazon", holds_html=True)
# Each is known by a few column names that occur together nowhere else.
_SIGNATURES = {
    "id productid helpfulnessnumerator score text": Layout(
        "amazon", FINE_FOODS, holds_html=True, columns={"source_id": "id"}
    ),
    "productproductid producttitle reviewscore": _AMAZON,
    "productproductid reviewscore reviewtext": Layout("amazon", FINE_FOODS, holds_html=True),
    "asin overall reviewerid": _AMAZON,
    "asin parentasin userid": _AMAZON,
    "marketplace productparent reviewbody": _AMAZON,
    "reviewid thumbsupcount": Layout("googleplay"),
    "reviewerlanguage starrating device": Layout("googleplay"),
    "isedited username review": Layout("appstore"),
    "imratinglabel": Layout("appstore"),
    "attributesreviewernickname": Layout("appstore"),
    "datespublisheddate consumerdisplayname": Layout("trustpilot"),
    "businessunitid": Layout("trustpilot"),
    "consumerreviewcountsamedomain": Layout("trustpilot"),
    "placeid publishedatdate": Layout("googlemaps"),
    "googleid reviewtext": Layout("googlemaps"),
    "gmapid": Layout("googlemaps"),
    "reviewerdisplayname starrating createtime": Layout("googlemaps"),
    "propertiesgooglemapsurl": Layout("googlemaps"),
    "businessid useful funny cool": Layout("yelp"),
    "reviewscore reviewcontent commentcontent": Layout("yotpo", columns={"reply": "commentcontent"}),
    "recommendationid votedup": Layout("steam", columns={"source_id": "recommendationid"}),
    "curated producthandle": Layout("judgeme"),
    "producthandle state repliedat": Layout("shopify"),
}
# How each platform is called, and where its pages are.
_PLATFORMS = {
    "trustpilot": ("trustpilot", r"trustpilot\.[a-z.]+"),
    "sitejabber": ("sitejabber smartcustomer", r"(?:sitejabber|smartcustomer)\.com"),
    "googleplay": ("googleplay googleplaystore playstore", r"play\.google\.com"),
    "appstore": ("appstore appleappstore itunes", r"(?:apps|itunes)\.apple\.com"),
    "googlemaps": (
        "googlemaps google googlereviews googlemybusiness",
        r"google\.[a-z.]+/maps|maps\.google\.[a-z.]+",
    ),
    "amazon": ("amazon", r"amazon\.[a-z.]+"),
    "yelp": ("yelp", r"yelp\.[a-z.]+"),
    "tripadvisor": ("tripadvisor", r"tripadvisor\.[a-z.]+"),
    "booking": ("booking", r"booking\.com"),
    "facebook": ("facebook", r"facebook\.com"),
    "g2": ("g2", r"g2\.com"),
    "capterra": ("capterra", r"capterra\.[a-z.]+"),
    "consumeraffairs": ("consumeraffairs", r"consumeraffairs\.com"),
    "bbb": ("bbb", r"bbb\.org"),
}
_CALLED = {name: platform for platform, (names, _) in _PLATFORMS.items() for name in names.split()}
_LINK = re.compile(
    r"(?:https?://)?(?:[\w-]+\.)*(?:"
    + "|".join(f"(?P<{platform}>{hosts})" for platform, (_, hosts) in _PLATFORMS.items())
    + r")(?:[/?#]|$)"
)


def layout_of(columns: Iterable[str]) -> Layout:
    present = set(columns) - _ADDED_BY_A_MODEL
    if {"site", "source", "text"} <= present <= set(COLUMNS):
        return Layout(columns=OUR_IDS, ours=True, exported=present >= set(COLUMNS) - {"author"})
    names = set(map(compact, present))
    if {"site", "source", "sourceid"} <= names:  # our export, with columns of the user's own
        return Layout(columns=OUR_IDS)
    return next(
        (layout for signature, layout in _SIGNATURES.items() if names >= set(signature.split())), Layout()
    )


def platform_of(name_or_link: str) -> str | None:
    link = _LINK.match(name_or_link.strip().lower())
    return link.lastgroup if link else _CALLED.get(compact(name_or_link))


def source_name(typed: str, known_only: bool = False) -> str | None:
    return platform_of(typed) or (None if known_only else typed.strip().lower() or None)
