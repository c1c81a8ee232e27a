"""Any saved or fetched page to its reviews, by the first reader that recognises it."""

import re
from collections.abc import Callable
from dataclasses import replace

from reviewminer.sources import schema_org, sitejabber, trustpilot
from reviewminer.sources.document import Challenged, Document, NotRecognised, Page

Reader = Callable[[Document], Page]
PLATFORMS = (trustpilot, sitejabber)

_CHALLENGE_TITLE = re.compile(
    r"just a moment|verifying|verif\w+ (you|required)|attention required|access denied|captcha"
    r"|are you (a )?(human|robot)|robot check|security check|checking your browser|pardon our interruption"
    r"|^\W*(log|sign) ?in\b",
    re.I,
)
_CHALLENGE_BODY = re.compile(
    r"cf[_-]chl|captcha-delivery|px-captcha|awswaf|verify (that )?you are (a )?human|checking your browser",
    re.I,
)


def read_page(
    content: bytes, url: str | None = None, *, content_type: str | None = None, reader: Reader | None = None
) -> Page:
    """A page with no reviews is returned only if it shows that there are none; otherwise this raises."""
    document = Document(content, url, content_type)
    readers = (platform.read for platform in PLATFORMS if platform.recognises(document))
    try:
        page = (reader or next(readers, schema_org.read))(document)
    except NotRecognised:
        _explain_absence(document)
        raise
    if page.reviews.is_empty():
        _explain_absence(document)
    if document.graph.damaged:
        return replace(page, rejected=(*page.rejected, "a block of review data is damaged or cut short"))
    return page


def is_challenge(document: Document) -> bool:
    title = document.soup.title.get_text() if document.soup.title else ""
    # A full page may load a bot check's script too, or be about a product called "Captcha".
    is_bare = "ld+json" not in document.html and "itemscope" not in document.html
    return is_bare and bool(_CHALLENGE_TITLE.search(title) or _CHALLENGE_BODY.search(document.html))


def _explain_absence(document: Document) -> None:
    if is_challenge(document):
        raise Challenged(
            "The page is a bot check or a login, not the reviews; open them in a browser,"
            " save each page once they show, and run `reviewminer import` on the files."
        )
    if document.graph.damaged:
        raise NotRecognised("The page's review data is damaged or cut short; fetch or save the page again.")
