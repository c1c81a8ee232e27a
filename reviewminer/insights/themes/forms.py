"""Back from stems to words that read well."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from reviewminer.arrays import Bounds, Floats
from reviewminer.insights.themes import generic
from reviewminer.insights.themes.grammar import ADJECTIVE, NOUN, VERB, counted_shares
from reviewminer.insights.themes.terms import Terms, is_quantity
from reviewminer.insights.themes.vocabulary import Vocabulary
from reviewminer.text.stopwords import STOP_WORDS
from reviewminer.text.tokens import Tokens

_EXAMPLES = 40
_GRAMMAR = frozenset(f" {STOP_WORDS} {generic.GRAMMAR}".split(" "))
_USUAL_FORM = 0.12  # of all the stem's uses
_RARE_FORM = 0.04  # of the stem's commonest word


@dataclass(frozen=True)
class Forms:
    tokens: Tokens
    terms: Terms
    vocabulary: Vocabulary
    uses: pl.DataFrame

    def as_written(self, phrase: int) -> str:
        return self.spellings(phrase).most_common(1)[0][0]

    def spellings(self, phrase: int) -> Counter[str]:
        """Of its first few uses, less any numbers, which would narrow what it matches."""
        tokens, terms = self.tokens, self.terms
        spellings: Counter[str] = Counter()
        for first, last in self._examples(phrase).tolist():
            if first < last and first > 1 and self.vocabulary.hyphens[first - 1]:
                first -= 2  # not "existing condition", when it was "pre-existing condition"
            words = {at: terms.words[terms.word_of[at]] for at in range(first, last + 1)}
            kept = (tokens.phrase(at, at) for at, word in words.items() if word and not is_quantity(word))
            written = " ".join(kept) if any(map(is_quantity, words.values())) else tokens.phrase(first, last)
            spellings[" ".join(written.lower().replace("’", "'").strip("- ").split())] += 1
        return spellings

    def with_particle(self, phrase: int, written: str) -> str:
        """With the word that often completes its verb: "can't log" (in)."""
        after = self._words_after(phrase)
        particles = [word for word in ("in", "up", "out") if after.count(word) > 0.25 * len(after)]
        return " ".join([written, *particles[:1]])

    def is_finished(self, phrase: int) -> bool:
        """Unlike "no phone" (number), which mostly goes on to another noun."""
        after = self._words_after(phrase)
        return sum(self.is_noun(word) for word in after if word not in _GRAMMAR) < 0.3 * len(after)

    def is_noun(self, word: str) -> bool:
        if not self.vocabulary.english:
            return True
        if word.endswith(("er", "est")) and self._share(word, ADJECTIVE) > 0.2:  # "cheaper"
            return False
        return self._share(word, NOUN) > (0.6 if word.endswith("ing") else 0.4) and not word.endswith("ed")

    def is_verb(self, word: str) -> bool:
        return self._share(word, VERB) > 0.5

    def is_adjective(self, word: str) -> bool:
        is_inflected = word.endswith(("ed", "ing")) or (
            word.endswith("ly") and word[:-2] in self._words_of(word)
        )
        return self.vocabulary.english and self._share(word, ADJECTIVE) > 0.5 and not is_inflected

    def is_often_noun(self, stem: int) -> bool:
        words = self._words(stem)
        return sum(words[word] for word in self._nouns(stem)) > 0.2 * words.total()

    def noun(self, stem: int) -> str | None:
        """The stem as a noun, in the plural if it is something counted."""
        words, nouns = self._words(stem), self._nouns(stem)
        if not nouns:
            return None
        noun = nouns[0]
        plural = max(noun + "s", noun + "es", noun[:-1] + "ies", key=words.__getitem__)
        counted = words[plural] > 0.25 * words[noun] or self._after_a[self._places[noun]] > 0.05
        common = words[plural] >= max(2, 0.02 * words[noun])
        return plural if counted and common and self.is_noun(plural) else noun

    def adjective(self, stem: int) -> str | None:
        plain = (word for word in self._common(stem) if not word.endswith("ly") or self.is_adjective(word))
        commonest = next(plain, "")
        return commonest if self.is_adjective(commonest) else None

    def participle(self, stem: int) -> str | None:
        """Such as "denied" or "missing", unless the stem is mostly a noun."""
        commonest = self._common(stem)[0]
        if self.is_noun(commonest):
            return None
        return commonest if commonest.endswith(("ing", "en")) else self.usual_form(stem, "ed", "en")

    def usual_form(self, stem: int, *endings: str) -> str | None:
        """The stem's commonest word with one of these endings, unless that is seldom used."""
        words = self._words(stem)
        fitting = (word for word in self._common(stem) if word.endswith(endings))
        return next((word for word in fitting if words[word] >= _USUAL_FORM * words.total()), None)

    def _examples(self, phrase: int) -> Bounds:
        """The first and last token of each of its first few uses."""
        phrases, spans = self._by_phrase
        start, end = phrases.searchsorted([phrase, phrase + 1])
        return spans[start:end][:_EXAMPLES]

    def _words_after(self, phrase: int) -> list[str]:
        places = self._examples(phrase)[:, 1] + 1
        return [self.terms.words[at] for at in self.terms.word_of.take(places, mode="clip")]

    def _nouns(self, stem: int) -> list[str]:
        """ "Shipping" is a noun where it is the stem's usual form; "calling" never is."""
        words = self._common(stem)
        return [
            word for word in words if self.is_noun(word) and (word == words[0] or not word.endswith("ing"))
        ]

    def _words_of(self, word: str) -> Counter[str]:
        """Those that share its stem."""
        return self._words(self.vocabulary.stem_of[self._places[word]]) if word in self._places else Counter()

    def _words(self, stem: int) -> Counter[str]:
        places = np.flatnonzero(self.vocabulary.stem_of == stem)
        return Counter({self.terms.words[at]: int(self.vocabulary.word_uses[at]) for at in places})

    def _common(self, stem: int) -> list[str]:
        """Commonest first."""
        words = self._words(stem).most_common()
        return [word for word, uses in words if uses >= _RARE_FORM * words[0][1]]

    def _share(self, word: str, part_of_speech: int) -> float:
        """Of the uses that show the word's part of speech."""
        if word not in self._places:
            return 0
        shares = self.vocabulary.contexts[self._places[word], [NOUN, ADJECTIVE, VERB]]
        return float(shares[part_of_speech] / max(shares.sum(), 0.01))

    @cached_property
    def _by_phrase(self) -> tuple[Bounds, Bounds]:
        uses = self.uses.select(pl.col("phrase").cast(pl.Int64), "first", "last").sort("phrase", "first")
        return uses["phrase"].to_numpy(), uses.drop("phrase").to_numpy()

    @cached_property
    def _places(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.terms.words)}

    @cached_property
    def _after_a(self) -> Floats:
        return counted_shares(self.terms)
