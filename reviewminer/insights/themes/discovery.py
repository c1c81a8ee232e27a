"""Finding themes in a site's own text."""

from collections.abc import Sequence

import numpy as np

from reviewminer.arrays import row_numbers
from reviewminer.insights.themes.clauses import judge_clauses
from reviewminer.insights.themes.definitions import SIDES, Theme
from reviewminer.insights.themes.terms import to_terms
from reviewminer.models.model import Model
from reviewminer.text.stopwords import STOP_WORDS
from reviewminer.text.tokens import Tokens


def find_themes(tokens: Tokens, model: Model, *, top: int = 8, sites: Sequence[str] = ()) -> list[Theme]:
    """At most `top` complaints, then as much praise, weightiest first. `sites` name the business."""
    terms, clauses = to_terms(tokens), judge_clauses(tokens, model)
    usable = np.array([len(w) > 4 and w not in STOP_WORDS and w not in " ".join(sites) for w in terms.words])
    themes = []
    for side in SIDES:
        on_side = clauses.on(side)[row_numbers(clauses.bounds)]
        counts = np.bincount(terms.word_of[on_side], minlength=len(usable)) * usable
        words = [terms.words[i] for i in np.argsort(-counts)[:top] if counts[i] > 1]
        themes += [Theme(word, (word,), side) for word in words]
    return themes
