"""Naming a group of phrases in the reviewers' own words."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import polars as pl

from reviewminer.insights.themes.candidates import NONE
from reviewminer.insights.themes.definitions import Side
from reviewminer.insights.themes.forms import Forms
from reviewminer.insights.themes.lexicon import lexicon
from reviewminer.insights.themes.vocabulary import DENIAL, TOPIC, VAGUE

Phrase = dict[str, Any]
"""A row of the weighed phrases."""

_CONTENDERS = 5
_SOMETIMES, _OFTEN, _USUALLY = 0.08, 0.2, 0.4  # shares of a word's reviews that put another word with it
_LOADED = 0.7  # the lean from which a word says what is wrong, or right: "denied", but not "delivered"
_SECOND_NAME = 0.4  # of the first's standing
_SYNONYMS = 0.72  # the cosine from which a second name adds nothing: "quick and fast"
_LONGEST_LABEL = 32
_DESCRIBED, _NOUN, _RARE_NOUN, _ADJECTIVE, _SAYING = 1.5, 1.0, 0.6, 0.5, 0.35
"""How well each kind of name reads as a label."""


@dataclass(frozen=True)
class _Name:
    text: str
    fitness: float
    quality: str = ""  # its opening word, if that describes: "late" (delivery)


@dataclass(frozen=True)
class Labeller:
    forms: Forms
    weighed: pl.DataFrame  # every phrase used on this side, best first
    side: Side

    def label(self, members: pl.DataFrame) -> str:
        """The fittest name among the commonest members, and a second if that adds something."""
        contenders = members.head(_CONTENDERS).iter_rows(named=True)
        named = [
            (self._name(each), (each["merit"] * each["weight"]) ** 0.5, each["head"]) for each in contenders
        ]
        (name, standing, stem), *others = sorted(named, key=lambda each: -each[0].fitness * each[1])
        for other, other_standing, other_stem in others:
            one, another = lexicon().vectors_of(self.forms.vocabulary.keys[[stem, other_stem]])
            label = one @ another < _SYNONYMS and self._joined(name, other)
            if label and other_standing >= _SECOND_NAME * standing and len(label) <= _LONGEST_LABEL:
                return label
        return name.text

    def _joined(self, name: _Name, other: _Name) -> str | None:
        if name.quality and other.quality:
            conjunction = "or" if self.side == "complaint" else "and"
            both = name.text.replace(name.quality, f"{name.quality} {conjunction} {other.quality}", 1)
            return None if _overlap(name.quality, other.quality) else both
        if min(name.fitness, other.fitness) < _RARE_NOUN or _overlap(name.text, other.text):
            return None
        if not self.forms.vocabulary.english:
            return f"{name.text}, {other.text}"
        # "Late delivery and refunds" would call the refunds late, and so would "refunds and orders not sent".
        first, second = (other, name) if name.quality else (name, other)
        return None if " not " in name.text + other.text else f"{first.text} and {second.text}"

    def _name(self, phrase: Phrase) -> _Name:
        if phrase["opener"] != NONE:
            return self._pair_name(phrase)
        stem, reviews, forms = phrase["head"], phrase["reviews"], self.forms
        if adjective := forms.adjective(stem):
            return _described(adjective, self._subject(stem, _SOMETIMES / 2 * reviews))
        noun = forms.noun(stem)
        participle = forms.participle(stem) if phrase["lean"] > _LOADED else None
        fewest = (_OFTEN if noun else _SOMETIMES) * reviews
        if participle and (subject := self._subject(stem, fewest, not participle.endswith("ing"))):
            return _described(participle, subject)
        usual = self._pairs(stem).filter(pl.col("reviews") >= max(3, _USUALLY * reviews))
        for name in map(self._pair_name, usual.iter_rows(named=True)):
            if name.fitness >= _NOUN:
                return name
        if noun:
            return _Name(noun, _NOUN if forms.is_often_noun(stem) else _RARE_NOUN)
        if participle and not forms.ending_in(stem, "ing"):
            return _described(participle, None)
        if gerund := forms.ending_in(stem, "ing"):
            return _Name(gerund, _RARE_NOUN if gerund == forms.commonest(stem) else _SAYING)
        return _Name(forms.as_written(phrase["phrase"]), _SAYING)

    def _pair_name(self, pair: Phrase) -> _Name:
        forms, head = self.forms, pair["head"]
        written, role = forms.as_written(pair["phrase"]), forms.vocabulary.roles[pair["opener"]]
        first, last = written.split()[0], written.split()[-1]
        if role == DENIAL:
            outcome = (
                last if last.endswith(("ed", "ing")) else forms.ending_in(head, "ed", "ing", "paid", "sent")
            )
            subject = outcome and self._subject(head, _SOMETIMES * pair["reviews"], outcome.endswith("ing"))
            if subject:
                return _Name(f"{subject} not {outcome}", _DESCRIBED)
            return _Name(written, _NOUN if first == "no" else _SAYING)
        if first == last and "-" in written:
            return _Name(written, _NOUN) if forms.noun(head) else _described(written, None)
        if pair["compound"] > 0.6 and role >= VAGUE and forms.is_noun(last) and not forms.is_verb(first):
            return _described(first, forms.noun(head)) if forms.is_adjective(first) else _Name(written, _NOUN)
        # "Close my account" and "account was closed" are both "closed accounts".
        done = self.weighed.filter(pl.col("with_be") > 0.3, opener=head, head=pair["opener"], link=NONE)
        participle = forms.ending_in(pair["opener"], "ed")
        if participle and forms.is_often_noun(head) and done["reviews"].sum() >= _OFTEN * pair["reviews"]:
            return _described(participle, forms.noun(head))
        return _Name(written, _SAYING)

    def _pairs(self, stem: int) -> pl.DataFrame:
        with_stem = (pl.col("opener") == stem) | (pl.col("head") == stem) & (pl.col("opener") != NONE)
        return self.weighed.filter(with_stem, link=NONE).sort("reviews", descending=True, maintain_order=True)

    def _subject(self, stem: int, fewest: float, after_be: bool = False) -> str | None:
        """The noun that a word is oftenest said of, in either order: "rude staff", "staff were rude".

        With `after_be`, the second order must occur: "claim was denied", but not "called the shop".
        """
        either: Counter[int] = Counter()
        passive: dict[int, float] = {}
        pairs = self._pairs(stem).select("opener", "head", "reviews", "with_be").head(30)
        for opener, head, reviews, with_be in pairs.iter_rows():
            either[head if opener == stem else opener] += reviews
            passive[opener] = reviews * with_be
        for partner, reviews in either.most_common(8):
            fits = not after_be or passive.get(partner, 0) >= 0.07 * reviews
            usable = (
                fits and reviews >= max(2, fewest) and self.forms.vocabulary.roles[partner] in (VAGUE, TOPIC)
            )
            if usable and self.forms.is_often_noun(partner):
                return self.forms.noun(partner)
        return None


def _described(quality: str, noun: str | None) -> _Name:
    return _Name(f"{quality} {noun}", _DESCRIBED, quality) if noun else _Name(quality, _ADJECTIVE, quality)


def _overlap(one: str, other: str) -> bool:
    """Whether they share a word, or the root of one."""
    return bool({word[:4] for word in one.split()} & {word[:4] for word in other.split()})
