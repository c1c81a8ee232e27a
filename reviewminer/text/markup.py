"""Plain text from the HTML fragments that review text often carries."""

import html
import re

# Only real tag names, so that "<3" and "price < value > hype" stay as they were typed.
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?>"
_BLOCK_TAG = re.compile(rf"</?(?:br|p|div|li|ul|ol|tr|h[1-6]|hr|blockquote){_ATTRIBUTES}", re.I)
_INLINE_TAG = re.compile(rf"</?(?:a|b|i|u|em|strong|span|font|img|sup|sub|small){_ATTRIBUTES}", re.I)
# With its semicolon only: html.unescape alone would turn "R&not" into "R¬".
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,8});", re.I)


def strip_markup(text: str) -> str:
    """Block tags become line breaks, inline tags go, and entities become their characters."""
    text = text.replace("<br />", "\n")  # by far the commonest tag, and a pattern is slow
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text
