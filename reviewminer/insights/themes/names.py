"""Naming one phrase in the reviewers' own words: "denied" becomes "denied claims"."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from reviewminer.insights.themes.candidates import NONE
from reviewminer.insights.themes.forms import Forms
from reviewminer.insights.themes.vocabulary import DENIAL, DURATION, TOPIC, VAGUE

Phrase = dict[str, Any]
"""A row of the weighed phrases."""

DESCRIBED, NOUN, OUTCOME, RARE_NOUN, GERUND, ADJECTIVE, SAYING = 1.5, 1.0, 0.9, 0.6, 0.55, 0.5, 0.35
"""How well a name reads: late delivery, refunds, orders not sent, arrival, waiting, rude, don't care."""

SOMETIMES, OFTEN, USUALLY = 0.08, 0.2, 0.4  # shares of a word's reviews that put another word with it
LOADED = 0.7  # the lean from which a word says what is wrong, or right: "denied", but not "delivered"


@dataclass(frozen=True)
class Name:
    text: str
    fitness: float
    quality: str = ""  # its opening word, if that describes: "late" (delivery)

    @property
    def subject(self) -> str:
        return self.text.removeprefix(self.quality).strip()


def described(quality: str, noun: str | None) -> Name:
    return Name(f"{quality} {noun}", DESCRIBED, quality) if noun else Name(quality, ADJECTIVE, quality)


@dataclass(frozen=True)
class Namer:
    forms: Forms
    weighed: pl.DataFrame  # every phrase used on this side, best first

    def name(self, phrase: Phrase, fellows: list[int]) -> Name:
        """`fellows` are the stems that it is grouped with."""
        return self._word_name(phrase, fellows) if phrase["opener"] == NONE else self._pair_name(phrase)

    def _word_name(self, word: Phrase, fellows: list[int]) -> Name:
        stem, reviews, forms = word["head"], word["reviews"], self.forms
        if adjective := forms.adjective(stem):
            if word["lean"] < 0:  # as "expensive" is, in praise of an insurer that paid
                return Name(adjective, SAYING)
            partners = self.partners(stem)
            among_fellows = Counter({fellow: partners[fellow] for fellow in fellows})
            for nouns, fewest in (among_fellows, OFTEN / 2), (partners, SOMETIMES), (among_fellows, 0):
                if subject := self._noun(nouns, fewest * reviews):
                    return described(adjective, subject)
            # With so little to go on, only a broad noun is safe: "quick service", not "quick elevators".
            broad = (forms.vocabulary.roles == VAGUE) | forms.vocabulary.people
            subject = self._noun(Counter({at: count for at, count in partners.items() if broad[at]}), 0)
            return replace(described(adjective, subject), fitness=RARE_NOUN if subject else ADJECTIVE)

        noun = forms.noun(stem)
        participle = forms.participle(stem) if word["lean"] > LOADED else None
        if participle:
            partners = self.partners(stem, after_be=not participle.endswith("ing"))
            if subject := self._noun(partners, (OFTEN if noun else SOMETIMES) * reviews):
                return described(participle, subject)
        is_noun = forms.is_often_noun(stem)
        for pair in self.pairs(stem).head(3).to_dicts():
            denied = forms.vocabulary.roles[pair["opener"]] == DENIAL and not is_noun
            if pair["reviews"] >= max(3, USUALLY * (0.7 if denied else 1) * reviews):
                name = self._pair_name(pair)
                if name.fitness >= OUTCOME or ((denied or participle) and not noun):
                    return name
        if noun:
            return Name(noun, NOUN if is_noun else RARE_NOUN)
        if gerund := forms.usual_form(stem, "ing"):
            roles = forms.vocabulary.roles
            timed = sum(count for at, count in self.partners(stem).items() if roles[at] == DURATION)
            return Name(f"{gerund} time" if timed >= OFTEN * reviews else gerund, GERUND)
        return described(participle, None) if participle else Name(forms.as_written(word["phrase"]), SAYING)

    def _pair_name(self, pair: Phrase) -> Name:
        forms, opener, head = self.forms, pair["opener"], pair["head"]
        written, roles = forms.as_written(pair["phrase"]), forms.vocabulary.roles
        first, last = written.split()[0], written.split()[-1]
        if roles[opener] == DENIAL:
            return self._denial_name(pair, written)
        if first == last and "-" in written:
            return Name(written, NOUN) if forms.noun(head) else described(written, None)
        if (
            pair["compound"] > 0.6
            and roles[opener] >= VAGUE
            and forms.is_noun(last)
            and not forms.is_verb(first)
        ):
            if not forms.is_adjective(first):
                return Name(written, NOUN)
            return Name(written, SAYING) if roles[head] == DURATION else described(first, forms.noun(head))
        # "Close my account" and "account was closed" are both "closed accounts".
        done = self.weighed.filter(pl.col("with_be") > 0.15, opener=head, head=opener, link=NONE)
        participle = forms.usual_form(opener, "ed")
        if participle and forms.is_often_noun(head) and done["reviews"].sum() >= SOMETIMES * pair["reviews"]:
            return described(participle, forms.noun(head))
        tells_state = last.endswith(("ed", "en")) and len(written.split()) == 2  # "arrived damaged"
        return Name(written, OUTCOME if tells_state and pair["lean"] > 2 * LOADED else SAYING)

    def _denial_name(self, denial: Phrase, written: str) -> Name:
        """ "Orders not received" from "never received my order", "app not working" from "doesn't work"."""
        uses, verb = self.forms.uses, denial["head"]
        if outcome := self.forms.usual_form(verb, "ed", "paid", "ing"):
            places = uses.filter(phrase=denial["phrase"])["last"].implode()
            objects = uses.filter(pl.col("first").is_in(places), pl.col("opener") != NONE, link=NONE)["head"]
            nouns = self.partners(verb, after_be=True) if outcome.endswith("ing") else Counter(objects)
            # One thing among many that were not received would misname the rest.
            roles, many = self.forms.vocabulary.roles, USUALLY * nouns.total()
            nouns = Counter({at: count for at, count in nouns.items() if roles[at] == VAGUE or count > many})
            if subject := self._noun(nouns, 1.5 * SOMETIMES * denial["reviews"]):
                return Name(f"{subject} not {outcome}", OUTCOME)
        if written.startswith("no "):
            return Name(written, NOUN)
        return Name(self.forms.with_particle(denial["phrase"], written), ADJECTIVE if outcome else SAYING)

    def pairs(self, stem: int) -> pl.DataFrame:
        with_stem = (pl.col("opener") == stem) | (pl.col("head") == stem) & (pl.col("opener") != NONE)
        return self.weighed.filter(with_stem, link=NONE).sort("reviews", descending=True, maintain_order=True)

    def partners(self, stem: int, after_be: bool = False) -> Counter[int]:
        """The reviews that pair each stem with this one, in either order: "rude staff", "staff were rude".

        With `after_be`, the second order must occur: "claim was denied", but not "called the shop".
        """
        partners: Counter[int] = Counter()
        passive: dict[int, float] = {}
        pairs = self.pairs(stem).select("opener", "head", "reviews", "with_be").head(30)
        for opener, head, reviews, with_be in pairs.iter_rows():
            if opener == stem or with_be > 0.05:  # "user friendly" says nothing of users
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
                    pl.col("uses") > USUALLY * self.forms.vocabulary.uses[stem]
                )
                longer = self.weighed.filter(usual, opener=stem)["phrase"]  # "rude customer" (service)
                return self.forms.as_written(longer[0]) if len(longer) else noun
        return None
