"""Finding themes in a site's own text."""

from collections.abc import Sequence

import polars as pl

from reviewminer.insights.themes.candidates import NONE, phrase_table, phrase_uses
from reviewminer.insights.themes.clauses import judge_clauses
from reviewminer.insights.themes.definitions import SIDES, Side, Theme
from reviewminer.insights.themes.drafts import draft_themes
from reviewminer.insights.themes.forms import Forms
from reviewminer.insights.themes.labels import Labeller
from reviewminer.insights.themes.terms import to_terms
from reviewminer.insights.themes.vocabulary import read_vocabulary
from reviewminer.models.model import Model
from reviewminer.text.tokens import Tokens

_MOST_CANDIDATES = 400
_MUCH_JUDGED = 0.25
_FEWEST_DRAFTS = 14  # so that asking for fewer themes gives the same first ones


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
    uses = uses.with_columns(weight=clauses.force[clause])

    themes = []
    for side in SIDES:
        forms = Forms(tokens, terms, vocabulary, uses.filter(clauses.on(side)[clause]))
        themes += _themes_of_side(side, forms, _weigh(phrases, forms.uses), top)
    return themes


def _themes_of_side(side: Side, forms: Forms, weighed: pl.DataFrame, top: int) -> list[Theme]:
    candidates = weighed.filter("alone", pl.col("reviews") >= 2, pl.col("merit") > 0).head(_MOST_CANDIDATES)
    if candidates.is_empty():
        return []
    drafts = draft_themes(candidates, forms, Labeller(forms, weighed, side), max(top, _FEWEST_DRAFTS))
    return [Theme(draft.name.text, _phrases(draft.members, weighed, forms), side) for draft in drafts[:top]]


def _weigh(phrases: pl.DataFrame, spoken: pl.DataFrame) -> pl.DataFrame:
    """The phrases used on one side, best first.

    here, by_chance: its uses on this side, and those that any phrase used as often would have.
    lean: the log-odds of being on this side, against those of any phrase.
    merit: a weight for each review, discounted for a phrase that leans the other way or not at all,
        and more so for a mere thing ("table") than for people, or what is often judged ("quality").
    """
    by_review = spoken.group_by("phrase", "row", maintain_order=True).agg(
        pl.col("weight").max(), here=pl.len()
    )
    totals = by_review.group_by("phrase").agg(pl.col("weight", "here").sum(), reviews=pl.len())
    usual = (len(spoken) + 1) / (phrases["uses"].sum() + 2)
    rate = (pl.col("here") + 3 * usual) / (pl.col("uses") + 3)
    weighed = phrases.join(totals, on="phrase").with_columns(
        by_chance=usual * pl.col("uses"), lean=(rate / (1 - rate) * (1 - usual) / usual).log()
    )
    aspect = pl.max_horizontal(pl.col("person"), pl.col("judged") / _MUCH_JUDGED).clip(0, 1)
    merit = pl.col("weight") * (0.3 + 0.35 * aspect * (1 - pl.col("narrative")) + 0.5 * pl.col("lean")).clip(
        0, 1
    )
    # Rounded, since threads may add the same numbers in another order.
    return weighed.with_columns(merit=merit.round(6)).sort("merit", "phrase", descending=[True, False])


def _phrases(members: pl.DataFrame, weighed: pl.DataFrame, forms: Forms) -> tuple[str, ...]:
    """The members, and the commonest pairs they are part of, which match nothing more, but say more."""
    words = members.filter(opener=NONE)["head"].implode()
    pairs = weighed.filter(
        "collocation",
        pl.col("opener") != NONE,
        pl.col("opener").is_in(words) | pl.col("head").is_in(words),
        pl.col("reviews") >= max(3, 0.06 * members["reviews"][0]),
    )
    listed = pl.concat([members.drop("place"), pairs.head(3)]).sort(
        "merit", descending=True, maintain_order=True
    )
    return tuple(dict.fromkeys(map(forms.as_written, listed["phrase"])))
