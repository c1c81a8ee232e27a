"""Each site's happiest and angriest words."""

from collections import defaultdict

import polars as pl

from reviewminer.insights.quotes import LONGEST_QUOTE, Quote, shorten
from reviewminer.models.model import Model
from reviewminer.models.sentiment import NEGATIVE_BELOW, POSITIVE_ABOVE
from reviewminer.text.batches import tokenize_frame
from reviewminer.text.tokens import tokenize

HAPPY, ANGRY = 1, -1
_QUOTES, _CANDIDATES = 2, 6
_FULL_SENTENCE = 40  # characters


def extreme_reviews(scores: pl.DataFrame) -> pl.DataFrame:
    """The id, site, mood and score of each site's most extreme texts, where the stars do not disagree."""
    rating, predicted = pl.col("rating"), pl.col("predicted")
    moods = {
        HAPPY: (predicted > POSITIVE_ABOVE) & (rating.fill_null(5) >= 4),
        ANGRY: (predicted < NEGATIVE_BELOW) & (rating.fill_null(1) <= 2),
    }
    chosen = []
    for mood, fits in moods.items():
        strength = predicted * mood
        # By distinct score, so that one text posted many times cannot crowd out the rest.
        least = strength.top_k(20 * _CANDIDATES).unique().top_k(_CANDIDATES).min().over("site")
        strongest = scores.lazy().filter(fits).filter(strength >= least).select("id", "site", "predicted")
        chosen.append(strongest.unique(["site", "predicted"], keep="first").with_columns(mood=mood))
    return pl.concat(chosen).sort("id").collect()


def extreme_quotes(reviews: pl.DataFrame, model: Model) -> dict[tuple[str, int], list[Quote]]:
    """By site and mood, the strongest sentences. `reviews` are the extreme ones, with their text."""
    tokens = tokenize_frame(reviews)
    bounds = tokens.sentence_bounds()
    spans = zip(tokens.starts[bounds[:-1]].tolist(), tokens.ends[bounds[1:] - 1].tolist(), strict=True)
    texts = [tokens.text[start:end] for start, end in spans]
    rows = tokens.bounds.searchsorted(bounds[:-1], side="right") - 1
    sentences = reviews.drop("title", "text")[rows].with_columns(
        text=pl.Series(texts, dtype=pl.String),
        stars=pl.Series(model.score(tokenize(texts)), nan_to_null=True),
    )
    length = pl.col("text").str.len_chars()
    # "Great!" says little, and a sentence that has to be cut may lose its point.
    shape = 0.6 * (length / _FULL_SENTENCE).clip(upper_bound=1) - 0.6 * (length > LONGEST_QUOTE)
    merit = (pl.col("stars").fill_null(3) + pl.col("predicted")) * pl.col("mood") + shape
    best = (
        sentences.sort(merit, descending=True, maintain_order=True)
        .filter(pl.col("id").is_first_distinct())
        .filter(pl.struct("site", "text").is_first_distinct())
        .filter(pl.int_range(pl.len()).over("site", "mood") < _QUOTES)
    )
    quotes = defaultdict(list)
    for site, mood, text, *rest in best.select("site", "mood", "text", "url", "rating", "date").iter_rows():
        quotes[site, mood].append(Quote(shorten(text), *rest))
    return quotes
