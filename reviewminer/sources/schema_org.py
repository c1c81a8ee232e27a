"""Reviews from any page with schema.org markup. The readers of particular sites build on this."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import fields
from urllib.parse import parse_qsl, urlencode, urlsplit

from reviewminer.reviews.sites import site_of
from reviewminer.sources.document import Document, NothingListed, NotRecognised, Page, resolve
from reviewminer.sources.page_rows import Row, to_batch, whole_number
from reviewminer.sources.structured import Graph, Thing

SOURCE = "schema"

_REVIEW_TYPES = {"review", "userreview", "criticreview", "employerreview"}
_REVIEW_ROLES = ("review", "reviews")
_PRODUCT_CODES = ("sku", "productid", "gtin13", "gtin", "mpn")
_VIEW_OPTION = re.compile(r"page|^pg?$|start|offset|cursor|sort|order|^utm_", re.I)
_LONG_ID = re.compile(r"(\d{5,}|(?=[a-f-]{0,30}\d)[\da-f]{8}[\da-f-]{4,40})$", re.I)
_REVIEW_ADDRESS = re.compile(r"(review|comment)[\w-]{0,9}?[/=_-][\w-]{0,60}\d[\w-]{0,60}/?$", re.I)


def read(document: Document) -> Page:
    graph = document.graph
    reviews = reviews_in(graph)
    described = _described(graph)
    by_name = {name: thing for thing in reversed(described) if (name := thing.text("name"))}
    default = described[0] if described else None
    subjects = [_fullest(subject_of(review), by_name) or default for review in reviews]
    main = subjects[0] if subjects else default
    total = stated_total(main, graph)
    if not reviews and total != 0 and not (main and not total and main.properties.get("review") == []):
        raise nothing_listed(total) if main else not_recognised()

    rows = rows_of(reviews, document, main)
    for row, review, subject in zip(rows, reviews, subjects, strict=True):
        row.product = _product(subject, document)
        row.source_id = _lasting_id(review, subject, row.product, document)
    site = _site(main, document)
    batch, rejected = to_batch(once_each(rows, reviews), SOURCE, site, document.language)
    return Page(batch, SOURCE, site, _product(main, document), total, rejected, document.next_url)


def _described(graph: Graph) -> list[Thing]:
    """What the page may be about, likeliest first."""
    things = [
        thing
        for thing in graph.things
        if not _is_review(thing)
        and ("product" in thing.types or thing.things("aggregaterating") or "review" in thing.properties)
    ]
    return sorted(
        things,
        key=lambda thing: (
            "product" not in thing.types,
            not thing.things("aggregaterating"),
            not thing.text(*_PRODUCT_CODES),
        ),
    )


def _fullest(subject: Thing | None, by_name: dict[str, Thing]) -> Thing | None:
    """A shop's theme and its review widget often each describe the product, one by name alone."""
    if subject is None or subject.text(*_PRODUCT_CODES):
        return subject
    return by_name.get(subject.text("name") or "", subject)


def not_recognised() -> NotRecognised:
    return NotRecognised(
        "The page holds no review data that we recognise; check that it is the one that lists the reviews."
    )


def nothing_listed(total: int | None) -> NothingListed:
    reviews = f"its {total:,} reviews" if total else "its reviews"
    return NothingListed(
        f"The page carries none of {reviews} as data; if a browser shows them,"
        " save the page from there and run `reviewminer import` on it."
    )


def reviews_in(graph: Graph) -> list[Thing]:
    return [thing for thing in graph.things if _is_review(thing)]


def _is_review(thing: Thing) -> bool:
    return bool(thing.types & _REVIEW_TYPES) or (not thing.types and thing.role in _REVIEW_ROLES)


def subject_of(review: Thing) -> Thing | None:
    """What the review is of: the thing that holds it, or else the one it names."""
    holder = review.parent
    if holder and review.role in _REVIEW_ROLES and not holder.types & {"webpage", "itempage"}:
        return holder.parent if holder.role == "hasvariant" else holder
    if named := review.things("itemreviewed"):
        return named[0]
    name = review.text("itemreviewed")
    return Thing(review, "itemreviewed", review.in_microdata, {"name": [name]}) if name else None


def stated_total(subject: Thing | None, graph: Graph) -> int | None:
    ratings = subject.things("aggregaterating") if subject else []
    ratings += [thing for thing in graph.things if subject in thing.things("itemreviewed")]
    counts = (whole_number(rating.text("reviewcount")) for rating in ratings)
    return next((count for count in counts if count is not None), None)


def rows_of(reviews: list[Thing], document: Document, subject: Thing | None) -> list[Row]:
    rows = [_row(review, document) for review in reviews]
    # Five is the default best rating, but some pages state their scale only for the average.
    unscaled = [row for row in rows if row.best is None]
    if high := [number for row in unscaled if (number := _number(row.rating) or 0) > 5]:
        averages = subject.things("aggregaterating") if subject else []
        best, worst = _scale(averages[0]) if averages else (None, None)
        if best is None and len(set(high)) > 1 and max(high) <= 10:  # and some state it nowhere
            best = 10
        for row in unscaled:
            row.best, row.worst = best, worst
    return rows


def _row(review: Thing, document: Document) -> Row:
    # The product's average is sometimes put where the review's own rating belongs.
    ratings = review.things("reviewrating", "rating")
    ratings = [
        rating for rating in ratings if (whole_number(rating.text("reviewcount", "ratingcount")) or 0) < 2
    ]
    rating = min(ratings, key=lambda rating: "reviewaspect" in rating.properties, default=review)
    value = rating.text("ratingvalue", "@value", "reviewrating", "rating")
    best, worst = _scale(rating)
    subject = subject_of(review)
    author = review.prose("author", "creator", "reviewer")
    title = review.prose("headline", "name", "summary")
    return Row(
        rating=None if _number(value) == 0 and worst != 0 else value,  # 0 is how forms say "not rated"
        best=best,
        worst=worst,
        date=review.text("datepublished", "datecreated", "dtreviewed"),
        edited=review.text("datemodified"),
        title=None if title in (author, subject and subject.prose("name")) else title,
        text=review.prose("reviewbody", "description", "text"),
        author=author,
        url=resolve(next(iter(document.addresses), None), review.text("url")),
        helpful=whole_number(review.text("upvotecount")),
        reply=next((_reply(comment) for comment in review.things("comment") if _reply(comment)), None),
    )


def _reply(comment: Thing) -> str | None:
    """A comment is the business's reply if an organisation, not a person, wrote it."""
    by_business = any(author.types - {"person", "thing"} for author in comment.things("author"))
    return comment.prose("text", "description") if by_business else None


def _scale(rating: Thing) -> tuple[float | None, float | None]:
    return _number(rating.text("bestrating")) or None, _number(rating.text("worstrating"))


def _number(text: str | None) -> float | None:
    with suppress(ValueError):
        return float((text or "").replace(",", "."))
    return None


def once_each(rows: list[Row], reviews: list[Thing]) -> list[Row]:
    """Join the two accounts of a review given in both JSON-LD and microdata, and drop shared ids."""
    kept = [row for row, review in zip(rows, reviews, strict=True) if not review.in_microdata]
    unpaired = [(row, _letters(row.text)) for row in kept]
    for row in (row for row, review in zip(rows, reviews, strict=True) if review.in_microdata):
        letters = _letters(row.text)
        twins = (index for index, twin in enumerate(unpaired) if _same(row, letters, *twin))
        if (index := next(twins, None)) is None:
            kept.append(row)
            continue
        twin, twin_letters = unpaired.pop(index)
        if len(letters) > len(twin_letters):
            twin.text = row.text
        if twin.rating is None:
            twin.rating, twin.best, twin.worst = row.rating, row.best, row.worst
        for name in {field.name for field in fields(Row)} - {"best", "worst"}:
            if getattr(twin, name) is None:
                setattr(twin, name, getattr(row, name))
    owners = Counter(key for key, *_ in {(row.source_id, row.author, row.title, row.text) for row in kept})
    for row in kept:
        if owners[row.source_id] > 1:
            row.source_id = None
    return kept


def _same(one: Row, one_letters: str, other: Row, other_letters: str) -> bool:
    shared = min(len(one_letters), len(other_letters))
    if one_letters[:shared] != other_letters[:shared]:  # either may have been cut short
        return False
    if shared >= 40:
        return True
    if one.author and other.author:
        return _letters(one.author) == _letters(other.author)
    return one_letters == other_letters and _number(one.rating) == _number(other.rating)


def _letters(text: str | None) -> str:
    return re.sub(r"\W+", "", text or "").casefold()


def _home_page(subject: Thing | None) -> str | None:
    """The address of a subject that is a whole business, rather than a product or a branch."""
    if subject and "product" not in subject.types and (address := resolve(None, subject.text("url"))):
        parts = urlsplit(address)
        if parts.hostname and not parts.path.strip("/") and not parts.query:
            return address
    return None


def _site(subject: Thing | None, document: Document) -> str | None:
    own_address = resolve(None, subject.text("url")) if subject else None
    addresses = filter(None, [_home_page(subject), *document.addresses, own_address])
    return site_of(next(filter(None, (urlsplit(address).hostname for address in addresses)), None))


def _product(subject: Thing | None, document: Document) -> str | None:
    if _home_page(subject):
        return None
    if subject and (name := subject.prose(*_PRODUCT_CODES, "name")):
        return name
    address = urlsplit(next(iter(document.addresses), ""))
    query = urlencode([pair for pair in parse_qsl(address.query) if not _VIEW_OPTION.search(pair[0])])
    path = re.sub(r"/page[/_-]?\d+", "", address.path).strip("/")
    return f"{path}?{query}".rstrip("?") or None


def _lasting_id(review: Thing, subject: Thing | None, product: str | None, document: Document) -> str | None:
    """An id that will mean this review on every page and day. "#review-3" is only a position."""
    others = [*document.addresses, *(subject.text(name) for name in ("url", "@id") if subject)]
    taken = {urlsplit(address)[2:] for other in others if (address := resolve(None, other))}
    for name in ("@id", "identifier", "url"):
        if not (address := resolve(None, review.text(name))) or (parts := urlsplit(address))[2:] in taken:
            continue
        if parts.fragment or "/" not in address:
            if _LONG_ID.search(token := parts.fragment or address):
                return f"{product or ''}#{token}"
        elif _REVIEW_ADDRESS.search(path := f"{parts.path}?{parts.query}".rstrip("?")) and "page" not in path:
            return path
    return None
