"""Labelling a group of phrases with the one or two names that say the most."""

import math
import re
from dataclasses import dataclass, replace

import polars as pl

from reviewminer.insights.themes.candidates import NONE
from reviewminer.insights.themes.definitions import Side
from reviewminer.insights.themes.lexicon import lexicon
from reviewminer.insights.themes.names import (
    DESCRIBED,
    GERUND,
    LOADED,
    NOUN,
    OFTEN,
    RARE_NOUN,
    SOMETIMES,
    Name,
    Namer,
    Phrase,
    described,
)
from reviewminer.insights.themes.vocabulary import DURATION

_CONTENDERS = 6
_SECOND_NAME = 0.45  # of the first's standing
_FEWEST_TO_ADD = 3  # reviews
_UNRELATED, _SYNONYMS = 0.2, 0.6  # the cosines between which a second name adds something
_KINDRED = 0.45
_LONGEST_LABEL = 34
# "No reply" and "can't log in" say what went wrong. "Won't pay" and "not eat" may only tell a story.
_READS_ALONE = re.compile(r"(no|too|on|can't|doesn't) \S+|(not|never) (\S+(ed|able)|sent)")


@dataclass(frozen=True)
class Labeller(Namer):
    side: Side

    def label(self, members: pl.DataFrame) -> Name:
        """The fittest name among the commonest members, and whatever adds most to it."""
        contenders = members.head(_CONTENDERS).to_dicts()
        stems = [phrase["head"] for phrase in contenders]
        named = [(phrase, self.name(phrase, stems)) for phrase in contenders]
        (lead, name), *others = sorted(named, key=lambda pair: -_standing(pair[0]) * pair[1].fitness)
        if name.fitness in (NOUN, RARE_NOUN) and not name.quality and lead["opener"] == NONE:
            name = self._with_quality(lead, name, members)
        texts = [name.text]
        for phrase, other in others:
            common = _standing(phrase) >= _SECOND_NAME * _standing(lead)
            common |= phrase["reviews"] >= 1.5 * _SECOND_NAME * lead["reviews"]
            if common and phrase["reviews"] >= _FEWEST_TO_ADD:
                both = self._joined(lead, name, phrase, other)
                if both and len(both) <= _LONGEST_LABEL:
                    if other.quality:
                        return replace(name, text=both, fitness=max(name.fitness, other.fitness))
                    texts.insert(0, both)
                    break
        if self.side == "complaint" and name.fitness == NOUN and self.forms.vocabulary.english:
            troubles = [
                trouble for trouble in self._troubles(lead, members) if not _overlap(texts[0], trouble)
            ]
            texts = [f"{text} ({trouble})" for trouble in troubles[:1] for text in texts] + texts
        return replace(name, text=next((text for text in texts if len(text) <= _LONGEST_LABEL), name.text))

    def _with_quality(self, noun: Phrase, name: Name, members: pl.DataFrame) -> Name:
        """ "Fake projects" for "projects", if the group has such a word and reviewers say it of the noun."""
        partners = self.partners(noun["head"])
        for phrase in self._louder(noun, members):
            quality = self.name(phrase, []).quality
            common = phrase["reviews"] >= 1.5 * OFTEN * noun["reviews"]
            if quality and common and partners[phrase["head"]] >= max(2, SOMETIMES * phrase["reviews"]):
                return name if _overlap(quality, name.text) else described(quality, name.text)
        return name

    def _louder(self, noun: Phrase, members: pl.DataFrame) -> list[Phrase]:
        """The group's common words that lean much further than its noun."""
        common = pl.col("reviews") >= max(_FEWEST_TO_ADD, 2 * SOMETIMES * noun["reviews"])
        return members.filter(common, pl.col("lean") > noun["lean"] + LOADED, opener=NONE).head(4).to_dicts()

    def _joined(self, lead: Phrase, name: Name, phrase: Phrase, other: Name) -> str | None:
        """Both names as one label, unless the second adds nothing or they read badly together."""
        likeness = self._likeness(lead["head"], phrase["head"])
        if name.quality and other.quality and other.subject == name.subject:
            conjunction = "or" if self.side == "complaint" else "and"
            adds = likeness < _SYNONYMS + 0.1 and not _overlap(name.text, other.quality)
            describes = other.subject or self.forms.adjective(phrase["head"])
            return f"{name.quality} {conjunction} {other.text}" if adds and describes else None
        if name.fitness not in (DESCRIBED, NOUN, RARE_NOUN, GERUND) or other.fitness not in (DESCRIBED, NOUN):
            return None
        if _overlap(name.text, other.text) or likeness < _UNRELATED or other.text.startswith("no "):
            return None
        if not self.forms.vocabulary.english:
            return f"{name.text}, {other.text}"
        if compound := self._compound(lead, phrase):
            return None if name.quality or other.quality else compound
        # "Cancelled orders" is more than another word for "refunds", however alike their uses.
        qualities = name.quality + other.quality
        if likeness > _SYNONYMS - 0.1 * bool(qualities) and not qualities.endswith("ed"):
            return None
        if not name.quality or other.quality:
            return f"{name.text} and {other.text}"
        # A plain noun takes away from "cold food", and "late delivery and refunds" calls the refunds late.
        return f"{other.text} and {name.text}" if phrase["lean"] > LOADED / 2 else None

    def _compound(self, lead: Phrase, phrase: Phrase) -> str | None:
        """ "Medical records", not "records and medical"."""
        stems = [lead["head"], phrase["head"]]
        pairs = self.weighed.filter(
            pl.col("opener").is_in(stems),
            pl.col("head").is_in(stems),
            pl.col("compound") > 0.6,
            pl.col("reviews") > 2 * SOMETIMES * lead["reviews"],
        )
        return self.forms.as_written(pairs["phrase"][0]) if len(pairs) else None

    def _troubles(self, lead: Phrase, members: pl.DataFrame) -> list[str]:
        """What a bare noun leaves unsaid: emails "(no response)", shipping "(took weeks)", boxes "(torn)"."""
        forms, roles = self.forms, self.forms.vocabulary.roles
        words = members.filter(opener=NONE)["head"].implode()
        denials = self.weighed.filter(pl.col("head").is_in(words), opener=forms.vocabulary.denial)
        fewest = max(_FEWEST_TO_ADD, SOMETIMES / 3 * lead["reviews"])
        loaded = pl.concat([members.drop("place"), denials]).filter(
            pl.col("lean") > LOADED, pl.col("reviews") >= fewest, pl.col("opener") != NONE
        )
        troubles: dict[str, float] = {}
        for phrase in loaded.sort("reviews", descending=True, maintain_order=True).head(8).to_dicts():
            spellings, timed = forms.spellings(phrase["phrase"]), roles[phrase["head"]] == DURATION
            likeness = _KINDRED if timed else min(self._likeness(lead["head"], phrase["head"]), _KINDRED)
            written = max(spellings, key=lambda text: spellings[text] * bool(_READS_ALONE.fullmatch(text)))
            reviews = phrase["reviews"] * spellings[written] / spellings.total()
            reads = _READS_ALONE.fullmatch(written) or (timed and written.startswith("took "))
            if reads and reviews >= fewest and likeness > _UNRELATED and forms.is_finished(phrase["phrase"]):
                text = forms.with_particle(phrase["phrase"], written) if "'" in written else written
                troubles[text] = reviews * likeness**2 * (2 if written.startswith("no ") else 1)
        for phrase in self._louder(lead, members):
            quality, likeness = self.name(phrase, []).quality, self._likeness(lead["head"], phrase["head"])
            done = quality.endswith("ed")  # "claims were denied", but not "support responded"
            said_of_it = self.partners(phrase["head"], after_be=done)[lead["head"]] >= _FEWEST_TO_ADD
            fits = (
                said_of_it or (likeness > _KINDRED and not done)
            ) and likeness < _SYNONYMS + 0.1 * said_of_it
            if quality and fits and phrase["lean"] > LOADED * (1.5 if done else 0.5):
                troubles[quality] = phrase["reviews"] * _KINDRED**2 / 2
        return sorted(troubles, key=troubles.__getitem__, reverse=True)

    def _likeness(self, stem: int, other: int) -> float:
        one, two = lexicon().vectors_of(self.forms.vocabulary.keys[[stem, other]])
        return float(one @ two) if one.any() and two.any() else _KINDRED


def _standing(phrase: Phrase) -> float:
    return float(phrase["weight"] * math.exp(0.35 * min(phrase["lean"], 2.5)))


def _overlap(one: str, other: str) -> bool:
    """Whether they share a word, or the root of one."""
    return bool({word[:4] for word in one.split()} & {word[:4] for word in other.split()})
