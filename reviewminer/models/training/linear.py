"""Training the linear model, from nothing or onward from another."""

from functools import partial

import numpy as np

from reviewminer.arrays import Bounds, Floats, Indices, Keys, Mask, Weights
from reviewminer.errors import ModelError
from reviewminer.kernels import compiled
from reviewminer.messages import log
from reviewminer.models.linear import COLUMNS, EFFORT, SCALE, Linear
from reviewminer.models.linear_features import feature_keys
from reviewminer.models.metrics import clearly_worse
from reviewminer.models.model import Experience
from reviewminer.models.training.corpus import Batch, Corpus
from reviewminer.models.training.descent import descend
from reviewminer.models.training.rows import RowBuilder, Rows
from reviewminer.models.training.spool import Spool
from reviewminer.parallel import in_parallel

MOST_FEATURES = 1_000_000
_LEAST_REVIEWS = 10
_LEAST_USES = 2
_PRIOR_USES, _LEAST_SCALE = 4, 0.3
_FIRST_WEIGHTS = np.array([-0.4, -0.28, 0, 0.28, 0.4], np.float32)
_MEMBERS = 2  # trained side by side in different orders, then averaged; fixed, so any machine agrees
_MOST_STEPS, _MOST_PASSES = 700_000, 4  # a large corpus needs only one pass
_RESUME_FROM = 200_000


class LinearLearner:
    def __init__(self, spool: Spool, base: Linear | None, most_features: int) -> None:
        self._builder, self._base, self._most_features = RowBuilder(spool), base, most_features

    def prepare(self, batch: Batch) -> tuple[Keys, Bounds]:
        return feature_keys(batch.tokens)

    def add(self, prepared: tuple[Keys, Bounds]) -> None:
        self._builder.add(*prepared)

    def build(self, corpus: Corpus) -> tuple[Linear, Floats]:
        ratings = corpus.ratings[corpus.without(None)]
        if len(ratings) < _LEAST_REVIEWS:
            raise ModelError(f"it needs {_LEAST_REVIEWS} different rated texts, and has {len(ratings)}")
        if ratings.min() == ratings.max():
            raise ModelError(f"every review is rated {ratings[0]:g}, so there is no difference to learn")
        base, rows = self._base, self._builder.finish(self._features())
        # A second lesson on a text that the base has learned would only overfit it.
        is_new = ~base.experience.includes(corpus.fingerprints) if base else corpus.without(None)
        latest: _Weights | None = None

        def fit(fold: int | None) -> Linear:
            nonlocal latest
            used = corpus.without(fold) & is_new
            # Among this many reviews the few kept back change no scale, so they are simply learned last.
            if latest is None or latest.learned.sum() < _RESUME_FROM:
                latest = _Weights(rows, corpus.ratings, used, base)
            latest.learn(used)
            return latest.model(corpus.experience(fold))

        scores = corpus.out_of_fold(fit)
        if base:
            base_scores, fair = corpus.score_kept_back(base), is_new[corpus.kept_back]
            # Where the base is silent the constant guess stands in, so that a new language counts.
            rival = np.nan_to_num(base_scores, nan=float(ratings.mean()))
            if clearly_worse(scores[fair], rival[fair], corpus.ratings[corpus.kept_back][fair]):
                log.warning("Learning these reviews makes %s worse, so it is saved unchanged.", base.name)
                return base.with_arrays(), base_scores
        return fit(None), scores

    def _features(self) -> Bounds:
        """The numbers of the commonest features, and of all those that the base knows."""
        numbering = self._builder.numbering
        repeated = np.flatnonzero(numbering.uses >= _LEAST_USES)
        # Commonest first, which also keeps the busiest weights together in the processor's cache.
        uses = np.minimum(numbering.uses[repeated], 30_000).astype(np.int16)
        commonest = repeated[np.argsort(-uses, kind="stable")[: self._most_features]]
        if self._base is None:
            return commonest
        inherited = self._base.index.find(numbering.keys.copy()) >= 0
        inherited[commonest] = False
        return np.append(commonest, np.flatnonzero(inherited))


class _Weights:
    """The members' weights in training, for the features of the rows."""

    def __init__(self, rows: Rows, ratings: Floats, used: Mask, base: Linear | None) -> None:
        self._rows, self._ratings, self._base = rows, ratings, base
        self.learned = np.zeros(len(used), np.bool_)
        uses = rows.count(np.where(used, np.rint(ratings).astype(np.int64) - 1, -1), 5)
        ratios = _log_ratios(uses)
        scales = np.abs(ratios).mean(axis=0) + _LEAST_SCALE
        table, bias = np.zeros((len(uses), COLUMNS + 1), np.float32), np.zeros(COLUMNS, np.float32)
        table[:, SCALE] = scales * (np.einsum("ij->i", uses) >= _LEAST_USES)  # 0 leaves a feature out
        # Starting from Naive Bayes gives a rare feature the right sign before its few steps.
        table[:, :SCALE] = np.outer(ratios.mean(axis=0) / scales, _FIRST_WEIGHTS)
        if base:  # its effort comes too, so what it knows well moves little
            positions = base.index.find(rows.keys)
            self._inherited = positions[positions >= 0]
            table[positions >= 0, :COLUMNS], bias[:] = base.table.take(self._inherited, axis=0), base.bias
        table[:, EFFORT] **= 2
        bias[EFFORT] **= 2
        self._tables, self._biases = np.stack([table] * _MEMBERS), np.stack([bias] * _MEMBERS)

    def learn(self, reviews: Mask) -> None:
        """Descend on those of these reviews that have not been learned yet."""
        wanted = reviews & ~self.learned
        passes = min(max(_MOST_STEPS // max(int(reviews.sum()), 1), 1), _MOST_PASSES)
        randoms = [np.random.default_rng(member) for member in range(_MEMBERS)]

        def run(window: tuple[Bounds, Indices, Bounds], member: int) -> None:
            positions, numbers, bounds = window
            rows, random = np.flatnonzero(wanted[positions]), randoms[member]
            order = np.concatenate([random.permutation(rows) for _ in range(passes)])
            salts = random.integers(2**31, size=len(order), dtype=np.int32)
            weights = self._tables[member], self._biases[member]
            compiled(descend)(order, salts, numbers, bounds, self._ratings[positions], *weights)

        for window in self._rows.windows():
            list(in_parallel(partial(run, window), range(_MEMBERS)))
        self.learned |= wanted

    def model(self, experience: Experience) -> Linear:
        table, bias = self._tables.mean(axis=0), self._biases.mean(axis=0)
        table[:, EFFORT], bias[EFFORT] = np.sqrt(table[:, EFFORT]), np.sqrt(bias[EFFORT])
        in_use = table[:, SCALE] > 0
        keys, halves = self._rows.keys[in_use], table.astype(np.float16).compress(in_use, axis=0)[:, :COLUMNS]
        if self._base:
            keys = np.append(keys, np.delete(self._base.index.entries, self._inherited))
            halves = np.concatenate([halves, np.delete(self._base.table, self._inherited, axis=0)])
            experience = experience.following(self._base.experience)
        if not len(keys):
            raise ModelError("no word is used in more than one review")
        order = np.argsort(keys)
        return Linear(experience, {"keys": keys[order], "table": halves.take(order, axis=0), "bias": bias})


def _log_ratios(uses: Indices) -> Weights:
    """For each cut between stars, how much likelier each feature is above it than below."""
    below = np.cumsum(uses.T, axis=0, dtype=np.float32)
    shares = below.sum(axis=1, dtype=np.float64) / max(below[-1].sum(dtype=np.float64), 1)
    ratios = np.zeros((4, len(uses)), np.float32)
    for cut, share in enumerate(shares[:-1].astype(np.float32)):
        if 0 < share < 1:
            above = (below[-1] - below[cut]) / (1 - share)
            ratios[cut] = np.log((above + _PRIOR_USES) / (below[cut] / share + _PRIOR_USES))
    return ratios
