"""What every model can do."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from reviewminer.arrays import Floats, Keys, Mask, union
from reviewminer.models.familiarity import Familiarity
from reviewminer.models.metrics import Accuracy
from reviewminer.text.lookup import KeyIndex
from reviewminer.text.ngrams import Phrases
from reviewminer.text.tokens import Tokens

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Evidence:
    """Phrases and their pull on the score: above 0 towards five stars, NaN if unknown to the model."""

    phrases: Phrases
    weights: Floats


@dataclass(frozen=True)
class Experience:
    """What a model was trained on."""

    texts: Keys  # sorted fingerprints
    mean_stars: float
    familiarity: Familiarity

    def following(self, earlier: "Experience") -> "Experience":
        both = (earlier, self)
        return Experience(
            union(earlier.texts, self.texts),
            float(np.average([each.mean_stars for each in both], weights=[len(each.texts) for each in both])),
            earlier.familiarity.with_words_of(self.familiarity),
        )

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.texts)

    def includes(self, fingerprints: Keys) -> Mask:
        return self._index.find(fingerprints) >= 0


class Model(ABC):
    kind: ClassVar[str]

    def __init__(self, experience: Experience) -> None:
        self.experience = experience
        self.name = self.kind
        self.kept_back: Accuracy | None = None
        """How it did, in training, on reviews kept back from it."""

    @abstractmethod
    def score(self, tokens: Tokens) -> Floats:
        """Stars from 1 to 5 for each row, or NaN where the model does not know enough of the text."""

    @abstractmethod
    def evidence(self, tokens: Tokens) -> Evidence:
        """The phrases behind each row's score."""

    def seen(self, tokens: Tokens) -> Mask:
        """Which of these reviews it was trained on."""
        return self.experience.includes(tokens.fingerprints)


class TrainedModel(Model):
    """A model that `train` builds: a few arrays, and a way to score with them."""

    def __init__(self, experience: Experience, arrays: Arrays) -> None:
        super().__init__(experience)
        self.arrays = arrays

    @abstractmethod
    def guess(self, tokens: Tokens) -> Floats:
        """Stars from whichever phrases it knows, however few; NaN if there are none."""

    def score(self, tokens: Tokens) -> Floats:
        return np.where(self.experience.familiarity.knows(tokens), self.guess(tokens), np.nan)

    def with_arrays(self, **changed: NDArray[Any]) -> Self:
        model = type(self)(self.experience, {**self.arrays, **changed})
        model.name = self.name
        return model
