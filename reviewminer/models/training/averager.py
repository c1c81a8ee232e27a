"""Building the averager's table by sorting n-grams, one range of keys at a time."""

import numpy as np

from reviewminer.arrays import Bounds, Floats, Keys
from reviewminer.errors import ModelError
from reviewminer.kernels import compiled
from reviewminer.messages import log
from reviewminer.models.averager import STEPS_A_STAR, VALUE_BITS, Averager
from reviewminer.models.calibration import IDENTITY, cross_calibrated, fit_curve
from reviewminer.models.training.corpus import UNUSED, Batch, Corpus
from reviewminer.models.training.spool import Spool
from reviewminer.parallel import in_parallel
from reviewminer.text.ngrams import ngrams
from reviewminer.text.stopwords import STOP_WORDS, among

MOST_ENTRIES = 100_000_000
_RANGES = 128
_RANGE_STARTS = np.arange(_RANGES, dtype=np.uint64) * np.uint64(2**64 // _RANGES)
# A use of an n-gram is its key's top bits over its review's stars, and under those its fold.
_PAYLOAD, _FOLD = np.uint64((1 << VALUE_BITS) - 1), np.uint64(7)


class AveragerLearner:
    def __init__(
        self, spool: Spool, lengths: tuple[int, int], least_uses: int, drop_stop_words: bool
    ) -> None:
        self._spool, self._lengths = spool, lengths
        self._least_uses, self._drop_stop_words = least_uses, drop_stop_words
        self._range_offsets: list[Bounds] = []

    def prepare(self, batch: Batch) -> Bounds:
        wanted = ~among(batch.tokens, STOP_WORDS) if self._drop_stop_words else None
        phrases = ngrams(batch.tokens, *self._lengths, wanted)
        payloads = np.rint(batch.ratings * STEPS_A_STAR / 8).astype(np.int64) * 8 + batch.folds
        uses = phrases.keys
        uses &= ~_PAYLOAD
        uses |= np.repeat(payloads.astype(np.uint16), np.diff(phrases.bounds))
        uses.sort()
        starts: Bounds = np.append(uses.searchsorted(_RANGE_STARTS), len(uses))
        return self._spool.put(uses) + starts * uses.itemsize

    def add(self, prepared: Bounds) -> None:
        self._range_offsets.append(prepared)

    def build(self, corpus: Corpus) -> tuple[Averager, Floats]:
        least_uses = self._least_uses
        while len(self._entries(0, None, least_uses)) * _RANGES > MOST_ENTRIES:  # ranges are all alike
            least_uses += 1
        if least_uses > self._least_uses:
            log.info(
                "To stay within memory, the averager drops n-grams used fewer than %d times.", least_uses
            )

        def fit(fold: int | None) -> Averager:
            experience = corpus.experience(fold)
            arrays = {"entries": self._table(fold, least_uses), "lengths": np.array(self._lengths)}
            return Averager(experience, {**arrays, "curve": IDENTITY})

        raw, ratings = corpus.out_of_fold(fit), corpus.ratings[corpus.kept_back]
        return fit(None).with_arrays(curve=fit_curve(raw, ratings)), cross_calibrated(raw, ratings)

    def _table(self, fold: int | None, least_uses: int) -> Keys:
        uses = sum(int(offsets[-1] - offsets[0]) for offsets in self._range_offsets) // 8
        table, size = np.empty(min(uses, 2 * MOST_ENTRIES), np.uint64), 0  # untouched pages cost nothing
        for entries in in_parallel(lambda at: self._entries(at, fold, least_uses), range(_RANGES)):
            table[size : size + len(entries)] = entries
            size += len(entries)
        if not size:
            raise ModelError(f"no run of {self._lengths[0]} words is used often enough; try --ngrams 1-2")
        return table[:size]

    def _entries(self, key_range: int, fold: int | None, least_uses: int) -> Keys:
        spans = [offsets[key_range : key_range + 2].tolist() for offsets in self._range_offsets]
        uses, filled = np.empty(sum(end - start for start, end in spans) // 8, np.uint64), 0
        for start, end in spans:
            self._spool.fill(uses[filled : filled + (end - start) // 8], start)
            filled += (end - start) // 8
        uses.sort()
        return compiled(_average)(uses, UNUSED if fold is None else fold, least_uses)


def _average(uses: Keys, left_out: int, least_uses: int) -> Keys:
    """Sorted uses to one entry an n-gram, in place."""
    size = count = total = 0
    for at in range(len(uses)):
        key, fold = uses[at] & ~_PAYLOAD, np.int64(uses[at] & _FOLD)
        if fold != left_out and fold != UNUSED:
            count += 1
            total += int(np.int64(uses[at] & _PAYLOAD) - fold)
        if at + 1 == len(uses) or uses[at + 1] & ~_PAYLOAD != key:
            if count >= least_uses:
                uses[size] = key | np.uint64(total / count + 0.5)
                size += 1
            count = total = 0
    return uses[:size]
