"""What a theme is, and the TOML file that holds a list of them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import tomli_w

from reviewminer.atomic import atomic_write
from reviewminer.errors import UsageError
from reviewminer.insights.themes.terms import phrase_terms

Side = Literal["complaint", "praise"]
SIDES: tuple[Side, ...] = ("complaint", "praise")

_LARGEST_FILE = 1_000_000
_LONGEST_PHRASE = 12
_FORM = 'start each theme with [[theme]], then name = "Shipping" and phrases = ["late", "delivery"]'


@dataclass(frozen=True)
class Theme:
    label: str
    phrases: tuple[str, ...]
    side: Side | None = None
    """A theme such as "late delivery" counts on one side only. With None it counts on both."""

    def counts_as(self, side: Side) -> bool:
        return self.side in (side, None)


def read_themes(path: str | Path) -> list[Theme]:
    path = Path(path).expanduser()
    document = _lower_keys(_read_toml(path), str(path))
    entries = document.pop("theme", None)
    if document:
        raise UsageError(f"{path} has an unknown entry, {next(iter(document))!r}; {_FORM}.")
    if not entries or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise UsageError(f"{path} has no [[theme]] section, in double brackets; {_FORM}.")

    themes: list[Theme] = []
    for number, entry in enumerate(entries, 1):
        theme = _theme(entry, f"Theme {number} of {path}")
        namesakes = [other for other in themes if other.label.casefold() == theme.label.casefold()]
        if any(other.counts_as(side) and theme.counts_as(side) for other in namesakes for side in SIDES):
            raise UsageError(f"{path} has two themes named {theme.label!r}; merge them or rename one.")
        themes.append(theme)
    return themes


def write_themes(themes: Sequence[Theme], path: str | Path) -> None:
    path = Path(path).expanduser()
    if path.is_file() and path.suffix.lower() != ".toml":
        raise UsageError(f"{path} exists and is not a TOML file; give a name that ends in .toml.")
    sections = []
    for theme in themes:
        side = {"side": theme.side} if theme.side else {}
        sections.append(
            "[[theme]]\n" + tomli_w.dumps({"name": theme.label, **side, "phrases": theme.phrases})
        )
    with atomic_write(path) as file:
        file.write("\n".join(sections).encode())


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_LARGEST_FILE + 1)
        if len(text) > _LARGEST_FILE:
            raise UsageError(f"{path} is over 1 MB, too large for a themes file; check the path.")
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))  # as pasted from a web page
    except OSError as error:
        raise UsageError(f"Cannot read the themes file {path} ({error.strerror}); check the path.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text; save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        advice = 'retype its curly quotes as straight ones (")' if set(text) & set("“”„") else _FORM
        raise UsageError(f"{path} is not valid TOML: {error}; {advice}.") from error


def _lower_keys(table: dict[str, Any], where: str) -> dict[str, Any]:
    lowered = {key.lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise UsageError(f"{where} spells one key both with and without capitals; write it in lower case.")
    return lowered


def _theme(entry: dict[str, Any], where: str) -> Theme:
    entry = _lower_keys(entry, where)
    if unknown := sorted(entry.keys() - {"name", "phrases", "side"}):
        raise UsageError(f"{where} has an unknown key, {unknown[0]!r}; use name, phrases and side.")
    name, phrases, side = entry.get("name"), entry.get("phrases"), entry.get("side")
    if not isinstance(name, str) or not name.strip():
        raise UsageError(f'{where} has no name; add a line such as name = "Shipping".')
    if not isinstance(phrases, list) or not phrases or not all(isinstance(item, str) for item in phrases):
        raise UsageError(f'{where} needs a list of quoted phrases, such as phrases = ["late", "delivery"].')
    sides = [each for each in SIDES if each == str(side).strip().lower().removesuffix("s")]
    if side is not None and not sides:
        raise UsageError(f'{where} has side = {side!r}; use "complaint" or "praise", or leave it out.')
    for phrase, terms in zip(phrases, phrase_terms(phrases), strict=True):
        if not terms:
            raise UsageError(f"{where} has a phrase with no word to look for, {phrase!r}; remove it.")
        if len(terms) > _LONGEST_PHRASE:
            raise UsageError(f"{where} has a phrase of over {_LONGEST_PHRASE} words; shorten it.")
        if ", " in phrase:
            raise UsageError(f"{where} has a comma in {phrase!r}; give each phrase its own quotes.")
    return Theme(name.strip(), tuple(phrases), *sides)
