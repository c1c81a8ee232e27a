"""Finding themes in a site's own text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from reviewminer.insights.themes.candidates import NONE, phrase_table, phrase_uses
from reviewminer.insights.themes.clauses import judge_clauses
from reviewminer.insights.themes.definitions import SIDES, Side, Theme
from reviewminer.insights.themes.forms import Forms
from reviewminer.insights.themes.grouping import group, meanings
from reviewminer.insights.themes.labels import Labeller
from reviewminer.insights.themes.terms import NOT, stems_of, to_terms
from reviewminer.insights.themes.vocabulary import read_vocabulary
from reviewminer.models.model import Model
from reviewminer.text.tokens import Tokens

_MOST_CANDIDATES = 400
_MOST_MEMBERS = 20
_MINOR_MEMBER = 0.02  # of the merit of the group's best
_FEWEST_REVIEWS = 3
_SOME_CLAUSES, _MOST_CLAUSES = 0.3, 0.75
_FEWEST_DRAFTS = 12  # so that asking for fewer themes gives the same first ones
_JOINING = {"and", "or", NOT}


def find_themes(tokens: Tokens, model: Model, *, top: int = 8, sites: Sequence[str] = ()) -> list[Theme]:
    """At most `top` complaints, then as much praise, weightiest first. `sites` name the business."""
    clauses = judge_clauses(tokens, model)
    if not clauses.scored.any():
        return []
    terms = to_terms(tokens)
    vocabulary = read_vocabulary(tokens, terms, model, sites)
    uses = phrase_uses(tokens, terms, clauses, vocabulary)
    # A text that is there ten times is no better evidence of a theme than it is once.
    evidence = clauses.scored & pl.Series(tokens.fingerprints).is_first_distinct().to_numpy()
    uses = uses.filter(evidence[uses["row"].to_numpy()])
    phrases = phrase_table(uses, vocabulary)
    clause = uses["clause"].to_numpy()
    uses = uses.with_columns(weight=np.abs(clauses.stars[clause] - 3))

    themes = []
    for side in SIDES:
        forms = Forms(tokens, terms, vocabulary, uses.filter(clauses.on(side)[clause]))
        themes += _themes_of_side(side, forms, _weigh(phrases, forms.uses), top)
    return themes


@dataclass(frozen=True)
class _Draft:
    label: str
    members: pl.DataFrame  # best first
    clauses: frozenset[int]

    def repeats(self, other: "_Draft") -> bool:
        """Told by the labels' words and by the clauses in common: "fast shipping" and "shipping"."""
        words, others = (set(stems_of(draft.label.split())) - _JOINING for draft in (self, other))
        common = len(self.clauses & other.clauses) / min(len(self.clauses), len(other.clauses))
        return words == others or common >= (_SOME_CLAUSES if words & others else _MOST_CLAUSES)


def _themes_of_side(side: Side, forms: Forms, weighed: pl.DataFrame, top: int) -> list[Theme]:
    candidates = weighed.filter("alone", pl.col("reviews") >= 2, pl.col("merit") > 0).head(_MOST_CANDIDATES)
    if candidates.is_empty():
        return []
    groups = group(meanings(candidates, forms.uses, forms.vocabulary), candidates["merit"].to_numpy())
    labeller = Labeller(forms, weighed, side)
    drafts: list[_Draft] = []
    for members, clauses in _ranked(groups, candidates, forms.uses):
        draft = _Draft(labeller.label(members), members, clauses)
        if (at := next((at for at, earlier in enumerate(drafts) if draft.repeats(earlier)), None)) is None:
            drafts.append(draft)
        else:
            both = pl.concat([drafts[at].members, members]).sort(
                "merit", descending=True, maintain_order=True
            )
            drafts[at] = _Draft(drafts[at].label, both, drafts[at].clauses | clauses)
        if len(drafts) == max(top, _FEWEST_DRAFTS):
            break
    return [Theme(draft.label, _phrases(draft.members, weighed, forms), side) for draft in drafts[:top]]


def _weigh(phrases: pl.DataFrame, spoken: pl.DataFrame) -> pl.DataFrame:
    """The phrases used on one side, best first.

    lean: the log-odds of being on this side, against those of any phrase.
    merit: a weight for each review, discounted for a phrase that leans the other way or not at all.
    """
    by_review = spoken.group_by("phrase", "row", maintain_order=True).agg(
        pl.col("weight").max(), here=pl.len()
    )
    totals = by_review.group_by("phrase").agg(pl.col("weight", "here").sum(), reviews=pl.len())
    usual = (len(spoken) + 1) / (phrases["uses"].sum() + 2)
    rate = (pl.col("here") + 3 * usual) / (pl.col("uses") + 3)
    weighed = phrases.join(totals, on="phrase").with_columns(
        lean=(rate / (1 - rate) * (1 - usual) / usual).log()
    )
    merit = pl.col("weight") * (0.6 - 0.3 * pl.col("narrative") + 0.5 * pl.col("lean")).clip(0, 1)
    # Rounded, since threads may add the same numbers in another order.
    return weighed.with_columns(merit=merit.round(6)).sort("merit", "phrase", descending=[True, False])


def _ranked(
    groups: list[list[int]], candidates: pl.DataFrame, spoken: pl.DataFrame
) -> Iterator[tuple[pl.DataFrame, frozenset[int]]]:
    """The members and clauses of each group that enough reviews mention, weightiest first."""
    group_of = {place: number for number, members in enumerate(groups) for place in members}
    place = pl.int_range(pl.len()).over("group")
    members = candidates.with_columns(
        group=pl.Series([group_of[at] for at in range(len(candidates))])
    ).filter(place < _MOST_MEMBERS, pl.col("merit") >= _MINOR_MEMBER * pl.col("merit").max().over("group"))
    # Later members count for less, so that a heap of odd words does not outweigh one that many use.
    shares = members.select(
        "phrase", "group", share=pl.col("merit") / pl.col("weight") * pl.lit(0.88).pow(place)
    )
    totals = (
        spoken.join(shares, on="phrase")
        .group_by("group", "row")
        .agg("clause", merit=(pl.col("weight") * pl.col("share")).max())
        .group_by("group")
        .agg(pl.col("clause").explode(), pl.col("merit").sum().round(6), reviews=pl.len())
        .filter(pl.col("reviews") >= _FEWEST_REVIEWS)
        .sort("merit", "group", descending=[True, False])
    )
    for number, clauses in totals.select("group", "clause").iter_rows():
        yield members.filter(group=number).drop("group"), frozenset(clauses)


def _phrases(members: pl.DataFrame, weighed: pl.DataFrame, forms: Forms) -> tuple[str, ...]:
    """The members, and the commonest pairs they are part of, which match nothing more, but say more."""
    words = members.filter(opener=NONE)["head"].implode()
    pairs = weighed.filter(
        "collocation",
        pl.col("opener") != NONE,
        pl.col("opener").is_in(words) | pl.col("head").is_in(words),
        pl.col("reviews") >= max(3, 0.06 * members["reviews"][0]),
    )
    listed = pl.concat([members, pairs.head(3)]).sort("merit", descending=True, maintain_order=True)
    return tuple(dict.fromkeys(map(forms.as_written, listed["phrase"])))
