"""A pretrained star-rating transformer: slow, multilingual, and blended with the linear model."""

from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np
import xxhash

from reviewminer.arrays import Bounds, Floats, Mask, row_sums
from reviewminer.models.familiarity import meaningful
from reviewminer.models.linear import Linear
from reviewminer.models.model import Evidence, Model
from reviewminer.models.network import FILES, Network, fetch
from reviewminer.text.tokens import IN_TITLE, Tokens

if TYPE_CHECKING:
    import polars as pl

DEFAULT_TRANSFORMER = "nlptown/bert-base-multilingual-uncased-sentiment"
TRANSFORMER_SHARE = 0.3  # best on sites carved from the training file; a half can be worse than none
_TEXTS_A_SAVE = 256


class ScoreCache(Protocol):
    def cached_scores(self, model: str, text_keys: Bounds) -> "pl.DataFrame": ...

    def cache_scores(self, model: str, text_keys: Bounds, stars: Floats) -> None: ...


class Transformer(Model):
    """What the transformer itself was trained on is not known, so `seen` speaks for its partner."""

    kind = "transformer"

    def __init__(self, source: str, partner: Linear) -> None:
        super().__init__(partner.experience)
        self._partner = partner
        self.cache: ScoreCache | None = None
        self._folder = fetch(source)

    @cached_property
    def fingerprint(self) -> str:
        """Of the files' contents, so that a retrained folder never gets old scores."""
        digest = xxhash.xxh3_128()
        for path in sorted(path for pattern in FILES for path in self._folder.glob(pattern)):
            with path.open("rb") as file:
                while block := file.read(1 << 22):
                    digest.update(block)
        return digest.hexdigest()

    def score(self, tokens: Tokens) -> Floats:
        alone, linear = self.score_alone(tokens), self._partner.score(tokens)
        both = TRANSFORMER_SHARE * alone + (1 - TRANSFORMER_SHARE) * linear
        return np.where(np.isnan(linear), alone, np.where(np.isnan(alone), linear, both))

    def evidence(self, tokens: Tokens) -> Evidence:
        """The linear partner's, where it has a say."""
        evidence = self._partner.evidence(tokens)
        has_say: Mask = np.repeat(self.experience.familiarity.knows(tokens), np.diff(evidence.phrases.bounds))
        return Evidence(evidence.phrases, np.where(has_say, evidence.weights, np.nan))

    def score_alone(self, tokens: Tokens) -> Floats:
        texts = {
            row: _text(tokens, row)
            for row in np.flatnonzero(row_sums(meaningful(tokens), tokens.bounds)).tolist()
        }
        keys = {text: xxhash.xxh3_64_intdigest(text.encode()) - 2**63 for text in texts.values()}
        known: dict[int, float] = {}
        if self.cache:
            cached = self.cache.cached_scores(self.fingerprint, np.array(list(keys.values()), np.int64))
            known = dict(cached.select("text_key", "stars").iter_rows())
        missing = sorted((text for text, key in keys.items() if key not in known), key=len)
        for start in range(0, len(missing), _TEXTS_A_SAVE):  # saved as it goes: Ctrl-C loses little
            group = missing[start : start + _TEXTS_A_SAVE]
            group_keys, stars = [keys[text] for text in group], self._network.stars(group)
            known.update(zip(group_keys, stars.tolist(), strict=True))
            if self.cache:
                self.cache.cache_scores(self.fingerprint, np.array(group_keys, np.int64), stars)
        scores = np.full(len(tokens), np.nan)
        scores[list(texts)] = [known[keys[text]] for text in texts.values()]
        return scores

    @cached_property
    def _network(self) -> Network:
        return Network(self._folder)


def _text(tokens: Tokens, row: int) -> str:
    first, stop = tokens.bounds[row : row + 2]
    body = first + np.count_nonzero(tokens.flags[first:stop] & IN_TITLE)
    parts = [tokens.phrase(start, end - 1) for start, end in ((first, body), (body, stop)) if end > start]
    return ". ".join(parts).encode(errors="replace").decode()
