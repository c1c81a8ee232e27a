"""A page's JSON-LD and microdata as one graph of schema.org things."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import json_repair

from reviewminer.errors import SourceError
from reviewminer.sources.microdata import read_microdata
from reviewminer.text.markup import strip_markup

MAX_NESTING = 100
# From the first bracket that opens JSON to the last brace, leaving CDATA marks and comments outside.
_JSON_PART = re.compile(r"(?:\[\s*)?\{.*\}(?:\s*\](?!\]>))?", re.S)
_LONGEST_REPAIR = 500_000  # characters; mending takes far more than linear time


class TooDeep(SourceError):
    def __init__(self) -> None:
        super().__init__(f"The page's data is nested past the limit of {MAX_NESTING} levels; check the page.")


@dataclass(eq=False)
class Thing:
    """Types and property names are lower-cased and lose their vocabulary; every value is a list."""

    parent: "Thing | None"
    role: str  # the parent's property that holds it
    in_microdata: bool
    properties: dict[str, list["Thing | str"]] = field(default_factory=dict)

    @property
    def types(self) -> set[str]:
        return {_term(name) for name in self.properties.get("@type", []) if isinstance(name, str)}

    def things(self, *names: str) -> list["Thing"]:
        values = (value for name in names for value in self.properties.get(name, []))
        return [value for value in values if isinstance(value, Thing)]

    def text(self, *names: str) -> str | None:
        """The first of these properties that holds text. A thing stands for its value or name."""
        for name in names:
            for value in self.properties.get(name, []):
                if isinstance(value, Thing):
                    plain = value.properties.get("@value", []) + value.properties.get("name", [])
                    value = next((part for part in plain if isinstance(part, str)), "")
                if value.strip():
                    return value.strip()
        return None

    def prose(self, *names: str) -> str | None:
        text = self.text(*names) or ""
        return text if self.in_microdata else clean_text(text)


class Graph:
    def __init__(self, scripts: list[str], html: str) -> None:
        self.things: list[Thing] = []
        self.damaged = False
        for script in dict.fromkeys(scripts):
            list(self._add(self._parse(script), None, "", False, 0))
        list(self._add(read_microdata(html), None, "", True, 0))
        self._follow_references()

    def _parse(self, script: str) -> Any:
        try:
            return json.loads(script, strict=False)
        except RecursionError:
            raise TooDeep from None
        except ValueError:
            if "review" not in script.lower():
                return None
        # Mending a block that breaks off would pass half a review as a whole one.
        if script.count("{") > script.count("}") or len(script) > _LONGEST_REPAIR:
            self.damaged = True
            return None
        try:
            # As a list, since of several objects in a row the library may keep only the last.
            return json_repair.loads(f"[{found[0]}]") if (found := _JSON_PART.search(script)) else None
        except (RecursionError, ValueError):
            raise TooDeep from None

    def _add(
        self, value: Any, parent: Thing | None, role: str, in_microdata: bool, depth: int
    ) -> Iterator[Thing | str]:
        if depth > MAX_NESTING:
            raise TooDeep
        if isinstance(value, list):
            for item in value:
                yield from self._add(item, parent, role, in_microdata, depth + 1)
        elif isinstance(value, dict):
            thing = Thing(parent, role, in_microdata)
            self.things.append(thing)
            for key, item in value.items():
                name = _term(key)
                thing.properties.setdefault(name, []).extend(
                    self._add(item, thing, name, in_microdata, depth + 1)
                )
            yield thing
        elif value is not None:
            yield _encodable(str(value))

    def _follow_references(self) -> None:
        """Put each thing in the place of a bare {"@id": ...} that points to it."""
        references = {thing for thing in self.things if thing.properties.keys() <= {"@id", "@type"}}
        self.things = [thing for thing in self.things if thing not in references]
        by_id = {key: thing for thing in reversed(self.things) if (key := thing.text("@id"))}
        for thing in self.things:
            for name, values in thing.properties.items():
                for index, value in enumerate(values):
                    if value in references and (target := by_id.get(value.text("@id") or "")):
                        values[index] = target
                        if name in ("review", "reviews"):
                            target.parent, target.role = thing, name


def clean_text(text: str) -> str:
    return _encodable(strip_markup(text)).replace("\r\n", "\n").strip()


def _encodable(text: str) -> str:
    # A site that cuts a title in mid-emoji leaves half a surrogate pair.
    return text.encode("utf-8", "ignore").decode()


def _term(name: str) -> str:
    return re.split("[/:#]", name.strip().rstrip("/"))[-1].lower()
