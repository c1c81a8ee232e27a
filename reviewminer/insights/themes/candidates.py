"""Words and short phrases that could belong to a theme, with every use of each."""

import numpy as np
import polars as pl

from reviewminer.insights.themes import generic
from reviewminer.insights.themes.clauses import Clauses
from reviewminer.insights.themes.grammar import NOUN, VERB
from reviewminer.insights.themes.terms import Terms
from reviewminer.insights.themes.vocabulary import (
    DENIAL,
    DURATION,
    LEAD,
    LINK,
    OUTCOME,
    TOPIC,
    UNUSABLE,
    Vocabulary,
)
from reviewminer.text.stopwords import among
from reviewminer.text.tokens import WORD, Tokens

NONE = -1
_PARTS = ("opener", "link", "head")
_FIXED_SHARE = 0.6  # a word used this much in one phrase has no life of its own: "credit card"
_TIMES_CHANCE = 6


def phrase_uses(tokens: Tokens, terms: Terms, clauses: Clauses, vocabulary: Vocabulary) -> pl.DataFrame:
    """A row for each use of a phrase of up to three stems. A single word is a head with no opener.

    phrase: its number. opener, link, head: stems. first, last: tokens. clause. row: the review.
    """
    places = np.flatnonzero(terms.without_quantities().flags & WORD)
    stems = vocabulary.stem_of[terms.word_of[places]]
    roles = np.where(vocabulary.naming[places], UNUSABLE, vocabulary.roles[stems])
    clause = clauses.bounds.searchsorted(places, side="right") - 1
    hyphens = vocabulary.hyphens
    marks = (tokens.flags & WORD == 0) & ~hyphens
    follows = np.diff(clause + marks.cumsum()[places], prepend=-1) == 0

    telling = roles >= DURATION
    before, pair_ids = np.roll(roles, 1), np.roll(stems, 1) * len(vocabulary.roles) + stems
    compound = np.isin(
        pair_ids, pair_ids[follows & hyphens[places - 1] & (before >= DURATION) & (roles != LINK)]
    )
    pair = follows & (
        compound
        | (before >= DURATION) & telling
        | (before == DENIAL) & (roles >= OUTCOME)
        | (before == LEAD) & telling & (np.diff(places, prepend=-1) == 1)
    )
    triple = telling & follows & np.roll(follows & (roles == LINK), 1) & np.roll(telling, 2)
    be_so_far = among(tokens, "is are was were be been").cumsum()
    past = np.array([word.endswith("ed") for word in terms.words], np.bool_)
    acts = (past | (vocabulary.contexts[:, VERB] > 2 * vocabulary.contexts[:, NOUN]))[terms.word_of[places]]
    verdicts_so_far = among(tokens, f"{generic.GOOD} {generic.BAD}").cumsum()
    frames = []
    for length, ends_here in enumerate((telling, pair, triple), 1):
        at = np.flatnonzero(ends_here)
        nothing = np.full(len(at), NONE)
        columns = {
            "opener": stems[at - length + 1] if length > 1 else nothing,
            "link": stems[at - 1] if length > 2 else nothing,
            "head": stems[at],
            "first": places[at - length + 1],
            "last": places[at],
            "with_be": be_so_far[places[at]] > be_so_far[places[at - length + 1]],
            "narrative": acts[at] | acts[at - length + 1],
            "judged": verdicts_so_far.take(places[at] + 3, mode="clip")
            > verdicts_so_far.take(places[at - length + 1] - 2, mode="clip"),
            "clause": clause[at],
            "row": clauses.rows[clause[at]],
        }
        frames.append(pl.DataFrame(columns))
    uses = pl.concat(frames).filter(pl.col("opener") != pl.col("head"))
    return uses.with_row_index("phrase").with_columns(pl.col("phrase").first().over(_PARTS))


def phrase_table(uses: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    """A row a phrase: its stems, its number of uses, and what kind of phrase it is.

    with_be, compound: the share of its uses with a form of "be" inside, and with nothing inside.
    collocation: its words belong together. alone: it says enough to be a theme's member.
    narrative: the share of its uses with a verb, which tell of an action rather than name something.
    judged: the share with a verdict beside it, as in "awful quality". person: it names someone.
    """
    phrases = uses.group_by("phrase", maintain_order=True).agg(
        pl.col(_PARTS).first(),
        pl.col("with_be", "narrative", "judged").mean(),
        compound=(pl.col("last") - pl.col("first") == 1).mean(),
        uses=pl.len(),
    )
    opener, head, count = (phrases[name].to_numpy() for name in ("opener", "head", "uses"))
    single, stem_uses = opener == NONE, vocabulary.uses
    topics = vocabulary.roles == TOPIC
    chance = stem_uses[opener] * stem_uses[head] / stem_uses.sum()
    belong_together = (count >= 3) & (
        (count > _TIMES_CHANCE * chance + 2) | (vocabulary.roles[opener] == DENIAL)
    )
    one_name = ~single & belong_together & (phrases["with_be"].to_numpy() < 0.5)
    for part in opener, head:
        topics[part[one_name & (count > _FIXED_SHARE * stem_uses[part])]] = False
    alone = np.where(single, topics[head], belong_together & ~topics[opener] & ~topics[head])
    alone &= ~np.isin(phrases["phrase"], _fragments(uses, phrases.filter(alone)))
    return phrases.with_columns(collocation=belong_together, alone=alone, person=vocabulary.people[head])


def _fragments(uses: pl.DataFrame, phrases: pl.DataFrame) -> pl.Series:
    """Phrases that mostly stop halfway through a commoner one: "poor customer" (service)."""
    longer = uses.filter(pl.col("opener") != NONE).join(phrases.select("phrase", "uses"), on="phrase")
    cut = longer.join(longer, left_on="last", right_on="first").filter(pl.col("uses_right") > pl.col("uses"))
    return cut.filter(pl.col("last").n_unique().over("phrase") > pl.col("uses") / 2)["phrase"].unique()
