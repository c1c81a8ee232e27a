"""A page's microdata in the shape of JSON-LD, without the furniture that sits inside a review's text."""

import re
from typing import Any

import lxml.html

from reviewminer.errors import SourceError

_HAS_REVIEWS = re.compile(r"""item(?:type|prop)\s*=\s*["']?[^"'<>]{0,200}review""", re.I)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # lxml refuses to move these
_PROSE = {"reviewbody", "description", "text", "headline", "name", "author"}
# Text for screen readers, and the questionnaire that Bazaarvoice's widget puts in the body.
_FURNITURE = re.compile(r"off-?screen|sr-only|visually-?hidden|screen-reader|bv-content-data\b", re.I)
_CONTROL = re.compile(
    r"(read|show|see|view)[\s_-]?(more|less|full)|^(more|less)$|report[_-](review|abuse)", re.I
)


def read_microdata(html: str) -> Any:
    if not _HAS_REVIEWS.search(html):
        return None
    from extruct.w3cmicrodata import MicrodataExtractor  # slow to import, and most pages have none

    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = lxml.html.document_fromstring(b"<html>" + _NOT_IN_XML.sub("", html).encode(), parser)
    for element in tree.xpath("//*[@itemtype or @itemprop]"):
        _mend(element)
    try:
        return _as_json_ld(MicrodataExtractor().extract_items(tree, None))
    except (RecursionError, ValueError) as error:
        raise SourceError("The page's microdata is malformed or nested too deep; check the page.") from error


def _mend(element: Any) -> None:
    """Make common slips in markup say what their authors meant."""
    if kind := element.get("itemtype"):
        element.set("itemscope", "")
        if kind.endswith("/Rating") and not element.get("itemprop"):
            element.set("itemprop", "reviewRating")
    is_prose = _PROSE.intersection(element.get("itemprop", "").lower().split())
    if (element.tag == "a" and is_prose) or (element.tag == "time" and not element.get("datetime")):
        element.tag = "span"
    if is_prose:
        for part in element.xpath(".//*[not(descendant-or-self::*[@itemprop])]"):
            if _is_furniture(part):
                part.clear(keep_tail=True)


def _is_furniture(element: Any) -> bool:
    classes = element.get("class", "")
    if element.tag == "button" or _FURNITURE.search(classes):
        return True
    label = element.text_content().strip()
    is_link = element.tag == "a" and _CONTROL.search(classes)
    return bool(is_link or (element.tag in ("a", "span") and _CONTROL.fullmatch(label.strip(".… "))))


def _as_json_ld(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_json_ld(item) for item in value]
    if not isinstance(value, dict):
        return value
    properties = {name: _as_json_ld(item) for name, item in value.get("properties", {}).items()}
    return {"@type": value.get("type"), "@id": value.get("id"), "@value": value.get("value"), **properties}
