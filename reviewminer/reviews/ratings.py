"""Ratings as people write them, made into stars from 1 to 5."""

import re
import unicodedata

BLANKS = frozenset({"", "-", "--", "–", "—", "n/a", "na", "#n/a", "nan", "none", "null", "\\n", "<na>"})
"""What spreadsheets, databases and scripts write, lower-cased, where they have no value."""

_NUMBER = r"(\d{1,4}(?:[.,]\d+)?(?:e[+-]?0+[01]?)?|[.,]\d+)"
_STARS = (
    r"(?:(?:star|stern|ster|estrel|[ée]toile|stell|stj[eä]rn|täh|gwiazd|hvězd|csillag|y[ıi]ld[ıi]z|bintang"
    r"|зв[её]зд|зір|point|punkt|punt|pont|bubble|pts)[^\W\d]*|[個个颗顆つ]?星级?|分|점|[*★☆⭐])"
)
_OUT_OF = r"(?:/|out of|of|von|sur|de|su|van(?: de)?|uit|av|ud af|af|z|na|dari|em|из|з|від)"
_LEAD = r"(?:[^\W\d_]{2,}[ :_]+)*"  # "Rated ", "Bewertet mit "
_FRACTION = re.compile(rf"{_LEAD}{_NUMBER} ?{_STARS}? ?{_OUT_OF} ?{_NUMBER}(?: ?{_STARS}\D*|\.)?")
_SCALE_FIRST = re.compile(rf"{_NUMBER} ?(?:つ星のうち|üzerinden|점 만점에) ?{_NUMBER} ?{_STARS}?")
_PERCENT = re.compile(rf"{_NUMBER} ?%")
_PLAIN = re.compile(
    rf"(?:(?:rat[^\W\d]+|score|note|{_STARS})(?:-|:? ?))?([+-]?){_NUMBER}(?: [-–=] \D+| ?\(\D+\)|\.)?"
)
_COUNTED = re.compile(rf"{_LEAD}{_NUMBER}[ _-]?{_STARS}\D*")
_DRAWN = re.compile(r"([★⭐🌟*]*)(\.5|[⯨⯪])?([☆✩✰]*)")
_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_WORD = re.compile(rf"\b(?:{'|'.join(_WORDS)})(?![a-z])")
_HALF = re.compile(r" ?(?:1⁄2|(?<=\d )1/2|and a half)")  # NFKC spells ½ with a fraction slash
_LONGEST = 80


def parse_rating(value: str, *, best: float | None = None, worst: float | None = None) -> float | None:
    """Stars from 1 to 5, or None for a blank. A scale that the value states ("8/10") overrides `best`."""
    if (reading := read_rating(value)) is None:
        return None
    number, stated = reading
    if stated is not None and stated != best:
        best, worst = stated, 0 if stated == 100 else None
    best = 5 if best is None else best
    # Zero is the bottom of many wider scales. Among stars it is a placeholder, though half a star is real.
    lowest = worst if worst is not None else 0 if best != 5 else 0.5 if number == 0.5 else 1
    worst = 1 if worst is None else worst
    if not (lowest <= number <= best and worst < best):
        raise ValueError(f"the rating {value.strip()!r} is not between {worst:g} and {best:g}")
    stars = number if best == 5 and worst >= 0 else round(1 + 4 * (number - worst) / (best - worst), 4)
    return max(1.0, stars)


def read_rating(value: str) -> tuple[float, float | None] | None:
    """The number in a rating, and the top of its scale if it states one."""
    text = " ".join(unicodedata.normalize("NFKC", value).replace("\ufe0f", "").lower().split())
    if text in BLANKS:
        return None
    if len(text) <= _LONGEST:
        text = _HALF.sub(".5", _WORD.sub(lambda word: _WORDS[word[0]], text))
        if match := _PLAIN.fullmatch(text):
            return _number(match[1] + match[2]), None
        if (match := _FRACTION.fullmatch(text)) and _number(match[2]) >= 3:
            return _number(match[1]), _number(match[2])
        if match := _SCALE_FIRST.fullmatch(text):
            return _number(match[2]), _number(match[1])
        if match := _PERCENT.fullmatch(text):
            return _number(match[1]), 100
        if match := _COUNTED.fullmatch(text):
            return _number(match[1]), None
        if match := _DRAWN.fullmatch(text.replace(" ", "")):
            full, half, empty = len(match[1]), bool(match[2]), len(match[3])
            return full + half / 2, 10 if empty and full + half + empty == 10 else None
    raise ValueError(f"{value.strip()[:40]!r} is not a rating")


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))
