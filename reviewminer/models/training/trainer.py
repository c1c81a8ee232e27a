"""Training several models in one pass, and measuring each on reviews it did not see."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import polars as pl

from reviewminer.errors import ModelError
from reviewminer.messages import progress
from reviewminer.models.linear import Linear
from reviewminer.models.metrics import Accuracy, accuracy, constant_accuracy
from reviewminer.models.model import TrainedModel
from reviewminer.models.training.averager import AveragerLearner
from reviewminer.models.training.bayes import BayesLearner
from reviewminer.models.training.corpus import Corpus, Learner
from reviewminer.models.training.linear import MOST_FEATURES, LinearLearner
from reviewminer.models.training.spool import Spool


@dataclass(frozen=True)
class Settings:
    base: Linear | None = None
    most_features: int = MOST_FEATURES
    ngrams: tuple[int, int] = (3, 5)
    min_uses: int = 1
    drop_stop_words: bool = False
    words: int = 1000
    telling_words: bool = False


@dataclass(frozen=True)
class Trained:
    models: dict[str, TrainedModel]
    not_built: dict[str, str]  # by kind, a sentence that says why
    reviews: int
    texts: int  # different ones
    cross_validated: bool
    constant_guess: Accuracy


def train_models(
    frames: Iterable[pl.DataFrame], expected: int, kinds: Sequence[str], settings: Settings
) -> Trained:
    """Frames have rating, title and text, with `expected` rows in all and no null rating."""
    with closing(Spool()) as spool:
        learners = {kind: _learner(kind, spool, settings) for kind in kinds}
        corpus = Corpus(frames, expected, learners.values(), spool)
        used, ratings = corpus.without(None), corpus.ratings[corpus.kept_back]
        if not used.any():
            raise ModelError("None of the rated reviews has any text to learn from; import some that do.")
        mean_stars = corpus.experience(None).mean_stars
        models, not_built = {}, {}
        for kind in kinds:
            progress.info("Training the %s model", kind)
            try:
                models[kind], scores = learners.pop(kind).build(corpus)
            except ModelError as error:
                not_built[kind] = f"The {kind} model was not built: {error}."
                continue
            fair = np.ones(len(ratings), np.bool_)
            if settings.base and kind == Linear.kind:
                fair = ~settings.base.experience.includes(corpus.fingerprints[corpus.kept_back])
            models[kind].kept_back = accuracy(scores[fair], ratings[fair], mean_stars)
    constant = constant_accuracy(ratings, mean_stars)
    return Trained(models, not_built, len(used), int(used.sum()), corpus.cross_validated, constant)


def _learner(kind: str, spool: Spool, settings: Settings) -> Learner:
    if kind == "averager":
        return AveragerLearner(spool, settings.ngrams, settings.min_uses, settings.drop_stop_words)
    if kind == "bayes":
        return BayesLearner(spool, settings.words, settings.telling_words)
    return LinearLearner(spool, settings.base, settings.most_features)
