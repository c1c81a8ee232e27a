"""Clauses, and whether each complains or praises.

A model learns from whole reviews, so it gives "I ordered a dress" about the mean of its training stars.
A clause is therefore judged by its lean: how far it is from that mean, in log-odds.
"""

from dataclasses import dataclass, replace

import numpy as np

from reviewminer.arrays import Bounds, Floats, Mask, row_sums
from reviewminer.insights.themes import generic
from reviewminer.insights.themes.definitions import Side
from reviewminer.models.model import Model
from reviewminer.models.sentiment import NEGATIVE_BELOW, POSITIVE_ABOVE
from reviewminer.text.stopwords import NEGATORS, word_classes
from reviewminer.text.tokens import OPENS_SENTENCE, Tokens

_TURNS = "but however although though whereas except unfortunately sadly pero mais aber maar però"
_PAUSES = ", ; and"
_TURN, _PAUSE = 1, 2
_SHORTEST_PIECE = 3  # tokens, the pause included
_CLEAR_LEAN, _FULL_FORCE = 1.1, 3.0
_VERDICT = 1.0
_CONTRAST, _WIDEST_CONTRAST = 0.6, 2.5
_REVIEW_WEIGHT, _STRONGEST_REVIEW = 0.25, 4.0
_LEAN_TO_STARS, _NEUTRAL_LEAN = 0.5, -0.25


@dataclass(frozen=True)
class Clauses:
    bounds: Bounds  # in tokens
    rows: Bounds  # each clause's review
    stars: Floats  # 3 is neutral; NaN where the model does not know the clause, or its review
    force: Floats  # from 0 to 1: how far its own words lean, whatever the rest of its review says
    scored: Mask  # a row a review

    def on(self, side: Side) -> Mask:
        return self.stars < NEGATIVE_BELOW if side == "complaint" else self.stars > POSITIVE_ABOVE


def judge_clauses(tokens: Tokens, model: Model) -> Clauses:
    classes = word_classes(tokens, _TURNS, _PAUSES)
    # "But" is a clause of its own, since the model would hold it against whatever follows.
    opens = (tokens.flags & OPENS_SENTENCE > 0) | (classes == _TURN) | np.roll(classes == _TURN, 1)
    opens[_changes_of_mood(tokens, model, opens, classes == _PAUSE)] = True
    bounds = _bounds(opens)
    rows = tokens.bounds.searchsorted(bounds[:-1], side="right") - 1
    leans = _leans(tokens, model, bounds)
    # The model is timid about a clause as short as "I love the dress", and may not know "awful rosin".
    verdicts = _verdicts(tokens, bounds)
    leans = np.where(np.isnan(leans) & (verdicts != 0), verdicts, leans)
    leans += _VERDICT * verdicts * (verdicts * leans > -_VERDICT / 2)

    # "Lovely dress but it took five weeks": the two sides of a turn differ more than their words show.
    turns = np.flatnonzero(classes[bounds[:-1]] == _TURN)
    leans[turns] = np.nan
    turns = turns[(turns > 0) & (turns < len(rows) - 1)]
    turns = turns[rows[turns - 1] == rows[turns + 1]]
    gaps = np.nan_to_num(leans[turns - 1] - leans[turns + 1]).clip(-_WIDEST_CONTRAST, _WIDEST_CONTRAST)
    leans[turns - 1] += _CONTRAST * gaps
    leans[turns + 1] -= _CONTRAST * gaps

    force = np.abs(leans).clip(max=_FULL_FORCE) / _FULL_FORCE
    # The rest of the review settles a doubtful clause, and never overturns a clear one.
    reviews = _leans(tokens, model, tokens.bounds)
    leans += _REVIEW_WEIGHT * reviews.clip(-_STRONGEST_REVIEW, _STRONGEST_REVIEW)[rows]
    stars = 1 + 4 / (1 + np.exp(_LEAN_TO_STARS * (_NEUTRAL_LEAN - leans)))
    return Clauses(bounds, rows, stars, force, ~np.isnan(reviews))


def happy_odds(tokens: Tokens, model: Model, bounds: Bounds) -> tuple[Floats, Floats]:
    """Each stretch's stars, and its odds of being from a happy review over those of one that says nothing."""
    usual = np.clip(model.experience.mean_stars, 1.5, 4.5)
    stars = model.score(replace(tokens, bounds=bounds)).clip(1.01, 4.99)
    return stars, (stars - 1) / (5 - stars) * (5 - usual) / (usual - 1)


def _changes_of_mood(tokens: Tokens, model: Model, opens: Mask, pauses: Mask) -> Bounds:
    """The pauses with praise on one side and a complaint on the other: "great dress, awful delivery"."""
    bounds = _bounds(opens | pauses)
    leans, lengths = _leans(tokens, model, bounds), np.diff(bounds)
    moods = np.sign(leans) * (np.abs(leans) > _CLEAR_LEAN) * (lengths + opens[bounds[:-1]] >= _SHORTEST_PIECE)
    return bounds[np.flatnonzero(moods[:-1] * moods[1:] < 0) + 1]


def _verdicts(tokens: Tokens, bounds: Bounds) -> Floats:
    """1 for a clause that plainly calls something good, -1 for bad, 0 for neither or with a negator."""
    classes = word_classes(tokens, generic.GOOD, generic.BAD, f"{NEGATORS} if")
    good, bad, doubt = (row_sums(classes == at, bounds) for at in (1, 2, 3))
    return np.where(doubt, 0.0, np.sign(good - bad))


def _bounds(opens: Mask) -> Bounds:
    return np.append(np.flatnonzero(opens), len(opens))


def _leans(tokens: Tokens, model: Model, bounds: Bounds) -> Floats:
    return np.log(happy_odds(tokens, model, bounds)[1])
