"""Clauses, and whether each complains or praises."""

from dataclasses import dataclass, replace

import numpy as np

from reviewminer.arrays import Bounds, Floats, Mask, row_numbers
from reviewminer.insights.themes.definitions import Side
from reviewminer.models.model import Model
from reviewminer.models.sentiment import NEGATIVE_BELOW, POSITIVE_ABOVE
from reviewminer.text.stopwords import among
from reviewminer.text.tokens import OPENS_SENTENCE, Tokens

_TURNS = "but however although though whereas except unfortunately sadly ; pero mais aber maar però"


@dataclass(frozen=True)
class Clauses:
    bounds: Bounds  # in tokens
    rows: Bounds  # each clause's review
    stars: Floats  # NaN where the model knows none of its words
    complaint: Mask
    praise: Mask

    def on(self, side: Side) -> Mask:
        return self.complaint if side == "complaint" else self.praise


def judge_clauses(tokens: Tokens, model: Model) -> Clauses:
    opens = (tokens.flags & OPENS_SENTENCE > 0) | among(tokens, _TURNS)
    bounds = np.append(np.flatnonzero(opens), len(tokens.keys))
    rows = row_numbers(tokens.bounds)[bounds[:-1]]
    stars = model.score(replace(tokens, bounds=bounds))
    return Clauses(bounds, rows, stars, stars < NEGATIVE_BELOW, stars > POSITIVE_ABOVE)
