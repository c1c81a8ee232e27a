"""Training the linear model, from nothing or onward from another."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from reviewminer.arrays import Bounds, Floats, Indices, Keys, Mask, Weights
from reviewminer.errors import ModelError
from reviewminer.kernels import compiled
from reviewminer.messages import log
from reviewminer.models.linear import COLUMNS, EFFORT, SCALE, Linear
from reviewminer.models.linear_features import feature_keys
from reviewminer.models.metrics import accuracy
from reviewminer.models.model import Experience
from reviewminer.models.training.corpus import Batch, Corpus
from reviewminer.models.training.descent import descend
from reviewminer.models.training.rows import Rows
from reviewminer.models.training.spool import Spool
from reviewminer.parallel import in_parallel

MOST_FEATURES = 2_000_000
_LEAST_REVIEWS = 10
_LEAST_USES = 2
_PRIOR_USES, _LEAST_SCALE = 4, 0.3
_MEMBERS = 2  # trained side by side in different orders, then averaged; fixed, so any machine agrees
_LEAST_STEPS, _MOST_PASSES = 10_000, 5
_RESUME_FROM = 200_000


@dataclass
class _Descent:
    """Weights in training, for the corpus's own features."""

    features: Bounds  # their numbers in the rows
    tables: list[Weights]
    biases: list[Weights]
    learned: Mask


class LinearLearner:
    def __init__(self, spool: Spool, base: Linear | None, most_features: int = MOST_FEATURES) -> None:
        self._rows, self._base, self._most_features = Rows(spool), base, most_features
        self._latest: _Descent | None = None

    def prepare(self, batch: Batch) -> tuple[Keys, Bounds]:
        return feature_keys(batch.tokens)

    def add(self, prepared: tuple[Keys, Bounds]) -> None:
        self._rows.add(*prepared)

    def build(self, corpus: Corpus) -> tuple[Linear, Floats]:
        ratings = corpus.ratings[corpus.without(None)]
        if len(ratings) < _LEAST_REVIEWS:
            raise ModelError(
                f"it needs at least {_LEAST_REVIEWS} different rated texts, and has {len(ratings)}"
            )
        if ratings.min() == ratings.max():
            raise ModelError(f"every review has {ratings[0]:g} stars, so there is no difference to learn")
        scores = corpus.out_of_fold(partial(self._fit, corpus))
        if self._base and (base_scores := self._better_from_base(corpus, scores)) is not None:
            log.info(
                "These reviews did not improve on %s, so the linear model keeps its weights.", self._base.name
            )
            return self._base.with_arrays(), base_scores
        return self._fit(corpus, None), scores

    def _better_from_base(self, corpus: Corpus, scores: Floats) -> Floats | None:
        assert self._base
        fair = ~self._base.experience.includes(corpus.fingerprints[corpus.kept_back])
        ratings, base_scores = corpus.ratings[corpus.kept_back][fair], corpus.score_kept_back(self._base)
        ours, theirs = (
            accuracy(each[fair], ratings, corpus.experience(None).mean_stars).rmse_with_unscored or 0.0
            for each in (scores, base_scores)
        )
        return base_scores if theirs < ours else None

    def _fit(self, corpus: Corpus, fold: int | None) -> Linear:
        experience, used = corpus.experience(fold), corpus.without(fold)
        if self._base:  # a second lesson on the same text would only overfit it
            used &= ~self._base.experience.includes(corpus.fingerprints)
            experience = experience.following(self._base.experience)
        # With this many reviews the few kept back change no scale, so they are simply learned last.
        resumes = fold is None and self._latest and self._latest.learned.sum() >= _RESUME_FROM
        descent = self._latest if resumes and self._latest else self._begin(corpus.ratings, used)
        self._learn(descent, corpus.ratings, used & ~descent.learned)
        self._latest = descent
        return self._model(descent, experience)

    def _begin(self, ratings: Floats, used: Mask) -> _Descent:
        uses = self._rows.count(np.where(used, np.rint(ratings).astype(np.int64) - 1, -1), 5)
        totals = np.einsum("ij->i", uses)
        # The smallest number of uses at which the features fit.
        at_least = np.cumsum(np.bincount(totals)[::-1])[::-1]
        least_uses = max(_LEAST_USES, np.count_nonzero(at_least > self._most_features))
        inherited = (
            self._base.index.find(self._rows.keys) if self._base else np.full(len(totals), -1, np.int32)
        )
        features = np.flatnonzero((totals >= least_uses) | (inherited >= 0))
        if not len(features):
            raise ModelError("no word is used in more than one review")

        table, bias = np.zeros((len(features), COLUMNS + 1), np.float32), np.zeros(COLUMNS, np.float32)
        table[:, SCALE] = _scales(uses[features])
        if self._base:
            positions = inherited[features]
            table[positions >= 0, :COLUMNS] = self._base.table[positions[positions >= 0]]
            bias[:] = self._base.bias
        table[:, EFFORT] **= 2
        bias[EFFORT] **= 2
        tables, biases = ([each.copy() for _ in range(_MEMBERS)] for each in (table, bias))
        return _Descent(features, tables, biases, np.zeros(len(used), np.bool_))

    def _learn(self, descent: _Descent, ratings: Floats, wanted: Mask) -> None:
        renumbered = np.full(len(self._rows.keys), -1, np.int32)
        renumbered[descent.features] = np.arange(len(descent.features))
        from_nothing = self._base is None and not descent.learned.any()
        passes = min(_LEAST_STEPS // max(int(wanted.sum()), 1) + 1, _MOST_PASSES) if from_nothing else 1
        randoms = [np.random.default_rng(member) for member in range(_MEMBERS)]

        def run(reviews: Bounds, numbers: Indices, bounds: Bounds, member: int) -> None:
            rows, random = np.flatnonzero(wanted[reviews]), randoms[member]
            order = np.concatenate([random.permutation(rows) for _ in range(passes)])
            salts = random.integers(2**31, size=len(order), dtype=np.int32)
            weights = descent.tables[member], descent.biases[member]
            compiled(descend)(order, salts, numbers, bounds, ratings[reviews], *weights)

        for window in self._rows.windows(renumbered):
            list(in_parallel(partial(run, *window), range(_MEMBERS)))
            del window
        descent.learned |= wanted

    def _model(self, descent: _Descent, experience: Experience) -> Linear:
        table, bias = (sum(each[1:], each[0]) / _MEMBERS for each in (descent.tables, descent.biases))
        table[:, EFFORT], bias[EFFORT] = np.sqrt(table[:, EFFORT]), np.sqrt(bias[EFFORT])
        keys, table = self._rows.keys[descent.features], table[:, :COLUMNS].astype(np.float16)
        if self._base:
            untouched = np.ones(len(self._base.table), np.bool_)
            positions = self._base.index.find(keys)
            untouched[positions[positions >= 0]] = False
            keys = np.append(keys, self._base.index.entries[untouched])
            table = np.concatenate([table, self._base.table[untouched]])
        order = np.argsort(keys)
        return Linear(experience, {"keys": keys[order], "table": table.take(order, axis=0), "bias": bias})


def _scales(uses: Indices) -> Weights:
    """How unevenly each feature falls, as a Naive Bayes log ratio, averaged over the four star cuts."""
    below = np.cumsum(uses.T, axis=0, dtype=np.float32)
    shares = below.sum(axis=1, dtype=np.float64) / max(below[-1].sum(dtype=np.float64), 1)
    cuts = [cut for cut in range(4) if 0 < shares[cut] < 1]
    scales = np.full(len(uses), _LEAST_SCALE, np.float32)
    for cut in cuts:
        share = np.float32(shares[cut])
        ratio = (below[cut] / share + _PRIOR_USES) / ((below[-1] - below[cut]) / (1 - share) + _PRIOR_USES)
        scales += np.abs(np.log(ratio)) / len(cuts)
    return scales
