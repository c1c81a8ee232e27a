"""Naming a group of phrases in the reviewers' own words."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from reviewminer.insights.themes.candidates import NONE
from reviewminer.insights.themes.definitions import Side
from reviewminer.insights.themes.forms import Forms
from reviewminer.insights.themes.lexicon import lexicon
from reviewminer.insights.themes.vocabulary import DENIAL, DURATION, LEAD, TOPIC, VAGUE

Phrase = dict[str, Any]
"""A row of the weighed phrases."""

DESCRIBED, NOUN, OUTCOME, RARE_NOUN, GERUND, ADJECTIVE, SAYING = 1.5, 1.0, 0.9, 0.6, 0.55, 0.5, 0.35
"""How well a name reads: late delivery, refunds, orders not sent, arrival, waiting, rude, don't care."""

_CONTENDERS = 6
_SOMETIMES, _OFTEN, _USUALLY = 0.08, 0.2, 0.4  # shares of a word's reviews that put another word with it
_LOADED = 0.7  # the lean from which a word says what is wrong, or right: "denied", but not "delivered"
_SECOND_NAME = 0.4  # of the first's standing
_SYNONYMS = 0.72  # the cosine from which a second name adds nothing: "quick and fast"
_LONGEST_LABEL = 34


@dataclass(frozen=True)
class Name:
    text: str
    fitness: float
    quality: str = ""  # its opening word, if that describes: "late" (delivery)


@dataclass(frozen=True)
class Labeller:
    forms: Forms
    weighed: pl.DataFrame  # every phrase used on this side, best first
    side: Side

    def label(self, members: pl.DataFrame) -> Name:
        """The fittest name among the commonest members, and a second if that adds something."""
        contenders = members.head(_CONTENDERS).to_dicts()
        stems = [phrase["head"] for phrase in contenders]
        names = [
            self._name(each, stems) if each["opener"] == NONE else self._pair_name(each)
            for each in contenders
        ]
        standings = [phrase["weight"] * math.exp(0.35 * min(phrase["lean"], 2.5)) for phrase in contenders]
        vectors = lexicon().vectors_of(self.forms.vocabulary.keys[stems])
        best, *others = sorted(range(len(names)), key=lambda at: -names[at].fitness * standings[at])
        name, texts = names[best], [names[best].text]
        for at in others:
            adds = standings[at] >= _SECOND_NAME * standings[best] and vectors[at] @ vectors[best] < _SYNONYMS
            if adds and (both := self._joined(name, names[at])) and len(both) <= _LONGEST_LABEL:
                if names[at].quality:
                    return replace(name, text=both)
                texts.insert(0, both)
                break
        if (
            self.side == "complaint"
            and name.fitness == NOUN
            and (trouble := self._trouble(members, texts[0]))
        ):
            texts = [f"{text} ({trouble})" for text in texts]
        return replace(name, text=next((text for text in texts if len(text) <= _LONGEST_LABEL), name.text))

    def _trouble(self, members: pl.DataFrame, label: str) -> str | None:
        """What a bare noun leaves unsaid: emails "(no response)", shipping "(took weeks)"."""
        forms, roles = self.forms, self.forms.vocabulary.roles
        words = members.filter(opener=NONE)["head"].implode()
        denials = self.weighed.filter(pl.col("head").is_in(words), opener=forms.vocabulary.denial)
        loaded = pl.concat([members.drop("place"), denials]).filter(
            pl.col("lean") > _LOADED, pl.col("reviews") >= max(3, _SOMETIMES * max(members["reviews"]))
        )
        for phrase in loaded.sort("reviews", descending=True, maintain_order=True).head(12).to_dicts():
            if phrase["opener"] == NONE:
                trouble = forms.adjective(phrase["head"])
            elif roles[phrase["opener"]] in (DENIAL, LEAD) or roles[phrase["head"]] == DURATION:
                trouble = forms.as_written(phrase["phrase"])
            else:
                continue
            if trouble and forms.vocabulary.english and not _overlap(label, trouble):
                return trouble
        return None

    def _joined(self, name: Name, other: Name) -> str | None:
        if name.quality and other.quality:
            conjunction = "or" if self.side == "complaint" else "and"
            both = name.text.replace(name.quality, f"{name.quality} {conjunction} {other.quality}", 1)
            return None if _overlap(name.text, other.quality) else both
        if (
            {name.fitness, other.fitness} & {OUTCOME, ADJECTIVE, SAYING}
            or other.fitness == RARE_NOUN
            or _overlap(name.text, other.text)
        ):
            return None
        # "Late delivery and refunds" would call the refunds late.
        first, second = (other, name) if name.quality else (name, other)
        return f"{first.text}{' and' if self.forms.vocabulary.english else ','} {second.text}"

    def _name(self, word: Phrase, fellows: list[int]) -> Name:
        stem, reviews, forms = word["head"], word["reviews"], self.forms
        if adjective := forms.adjective(stem):
            if word["lean"] < 0:  # as "expensive" is, in praise of an insurer that paid
                return Name(adjective, SAYING)
            partners = self._partners(stem)
            among_fellows = Counter({fellow: partners[fellow] for fellow in fellows})
            return _described(
                adjective, self._noun(partners, _SOMETIMES * reviews) or self._noun(among_fellows, 0)
            )

        noun = forms.noun(stem)
        participle = forms.participle(stem) if word["lean"] > _LOADED else None
        if participle:
            partners = self._partners(stem, after_be=not participle.endswith("ing"))
            if subject := self._noun(partners, (_OFTEN if noun else _SOMETIMES) * reviews):
                return _described(participle, subject)
        is_noun = forms.is_often_noun(stem)
        for pair in self._pairs(stem).head(3).to_dicts():
            denied = forms.vocabulary.roles[pair["opener"]] == DENIAL and not is_noun
            if pair["reviews"] >= max(3, _USUALLY * (0.7 if denied else 1) * reviews):
                name = self._pair_name(pair)
                if name.fitness >= OUTCOME or (denied and not noun):
                    return name
        if noun:
            return Name(noun, NOUN if is_noun else RARE_NOUN)
        if gerund := forms.usual_form(stem, "ing"):
            return Name(gerund, GERUND)
        return _described(participle, None) if participle else Name(forms.as_written(word["phrase"]), SAYING)

    def _pair_name(self, pair: Phrase) -> Name:
        forms, opener, head = self.forms, pair["opener"], pair["head"]
        written, roles = forms.as_written(pair["phrase"]), forms.vocabulary.roles
        first, last = written.split()[0], written.split()[-1]
        if roles[opener] == DENIAL:
            return self._denial_name(pair, written)
        if first == last and "-" in written:
            return Name(written, NOUN) if forms.noun(head) else _described(written, None)
        if (
            pair["compound"] > 0.6
            and roles[opener] >= VAGUE
            and forms.is_noun(last)
            and not forms.is_verb(first)
        ):
            if not forms.is_adjective(first):
                return Name(written, NOUN)
            return Name(written, SAYING) if roles[head] == DURATION else _described(first, forms.noun(head))
        # "Close my account" and "account was closed" are both "closed accounts".
        done = self.weighed.filter(pl.col("with_be") > 0.15, opener=head, head=opener, link=NONE)
        participle = forms.usual_form(opener, "ed")
        if participle and forms.is_often_noun(head) and done["reviews"].sum() >= _SOMETIMES * pair["reviews"]:
            return _described(participle, forms.noun(head))
        return Name(written, SAYING)

    def _denial_name(self, denial: Phrase, written: str) -> Name:
        """ "Orders not received" from "never received my order", "app not working" from "doesn't work"."""
        uses, verb = self.forms.uses, denial["head"]
        if outcome := self.forms.usual_form(verb, "ed", "paid", "ing"):
            places = uses.filter(phrase=denial["phrase"])["last"].implode()
            objects = uses.filter(pl.col("first").is_in(places), pl.col("opener") != NONE, link=NONE)["head"]
            nouns = self._partners(verb, after_be=True) if outcome.endswith("ing") else Counter(objects)
            if subject := self._noun(nouns, _SOMETIMES * denial["reviews"]):
                return Name(f"{subject} not {outcome}", OUTCOME)
        return Name(written, NOUN if written.startswith("no ") else SAYING)

    def _pairs(self, stem: int) -> pl.DataFrame:
        with_stem = (pl.col("opener") == stem) | (pl.col("head") == stem) & (pl.col("opener") != NONE)
        return self.weighed.filter(with_stem, link=NONE).sort("reviews", descending=True, maintain_order=True)

    def _partners(self, stem: int, after_be: bool = False) -> Counter[int]:
        """The reviews that pair each stem with this one, in either order: "rude staff", "staff were rude".

        With `after_be`, the second order must occur: "claim was denied", but not "called the shop".
        """
        partners: Counter[int] = Counter()
        passive: dict[int, float] = {}
        pairs = self._pairs(stem).select("opener", "head", "reviews", "with_be").head(30)
        for opener, head, reviews, with_be in pairs.iter_rows():
            partners[head if opener == stem else opener] += reviews
            passive[opener] = reviews * with_be
        least = 0.07 * after_be
        return Counter({at: count for at, count in partners.items() if passive.get(at, 0) >= least * count})

    def _noun(self, counts: Counter[int], fewest: float) -> str | None:
        """The commonest of these stems that is a noun."""
        for stem, count in counts.most_common(8):
            role = self.forms.vocabulary.roles[stem]
            is_noun = role == VAGUE or (role == TOPIC and self.forms.is_often_noun(stem))
            if count >= max(2, fewest) and is_noun and (noun := self.forms.noun(stem)):
                usual = (pl.col("compound") > 0.6) & (
                    pl.col("uses") > _USUALLY * self.forms.vocabulary.uses[stem]
                )
                longer = self.weighed.filter(usual, opener=stem)["phrase"]  # "rude customer" (service)
                return self.forms.as_written(longer[0]) if len(longer) else noun
        return None


def _described(quality: str, noun: str | None) -> Name:
    return Name(f"{quality} {noun}", DESCRIBED, quality) if noun else Name(quality, ADJECTIVE, quality)


def _overlap(one: str, other: str) -> bool:
    """Whether they share a word, or the root of one."""
    return bool({word[:4] for word in one.split()} & {word[:4] for word in other.split()})
